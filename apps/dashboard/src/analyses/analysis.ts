import { h } from 'preact';
import { useState } from 'preact/hooks';
import { capitalised, dateTime } from '../format.ts';
import { html, type View } from '../html.ts';
import { form, type Values } from '../parts/form.ts';
import { card, note, table } from '../parts/layout.ts';
import { badge, empty, failed, notice, progress, type Tone, whenLoaded } from '../parts/states.ts';
import { api, bodyOf, type Run } from '../service/client.ts';
import { useAction, useLoaded } from '../service/hooks.ts';
import { Report } from './report.ts';

interface AnalysisProps {
  kind: 'backtest' | 'study';
  purpose: string;
  fields: View[];
  start: (values: Values) => Promise<Run>;
}

const RUNS_SHOWN = '6';
const TONES: Partial<Record<Run['status'], Tone>> = {
  succeeded: 'good',
  running: 'warn',
  cancelled: 'plain',
};

export const daysAgo = (days: number): string =>
  new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

function runTable(runs: Run[], shown: Run, show: (id: string) => void): View {
  const rows = runs.map(({ id, started_at, request, status, trigger }) => [
    dateTime(started_at),
    (request as { symbol?: string }).symbol ?? 'a file',
    trigger,
    badge(TONES[status] ?? 'bad', status.replace('_', ' ')),
    html`<button aria-pressed=${id === shown.id} onClick=${() => show(id)}>
      ${id === shown.id ? 'Shown' : 'Show'}
    </button>`,
  ]);
  return card('Latest runs', table('Runs', ['Started', 'Symbol', 'From', 'Status', 'Result'], rows));
}

/** A page that starts one kind of run, follows it and shows its report. */
export function Analysis({ kind, purpose, fields, start }: AnalysisProps): View {
  const [chosen, choose] = useState('');
  const [starting, cancelling] = [useAction(), useAction()];
  const listing = useLoaded(
    () => bodyOf(api.runs.$get({ query: { kind, limit: RUNS_SHOWN } })),
    [],
    ({ runs }) => (runs.some(({ status }) => status === 'running') ? 500 : 5000),
  );

  async function submit(values: Values): Promise<void> {
    choose((await start(values)).id);
    listing.reload();
  }

  function outcome({ id, status, progress_pct, detail, error }: Run): View {
    const cancel = (): void => cancelling.run(() => bodyOf(api.runs[':id'].cancel.$post({ param: { id } })));
    if (status === 'running')
      return [progress(detail ?? `Running the ${kind}`, progress_pct, cancel), failed(cancelling.failure)];
    if (status === 'cancelled') return notice('plain', `This ${kind} was cancelled.`);
    return error ? failed(error) : h(Report, { key: id, id });
  }

  return [
    html`<h1>${capitalised(kind)}</h1>`,
    card(`New ${kind}`, form(starting, `Start the ${kind}`, submit, fields), note(purpose)),
    whenLoaded(listing, 'past runs', ({ runs }) => {
      if (runs.length === 0)
        return empty(`No ${kind} has run yet`, note('Start one above. DEMO needs no network.'));
      const shown = runs.find(({ id }) => id === chosen) ?? runs[0];
      return [runTable(runs, shown, choose), outcome(shown)];
    }),
  ];
}
