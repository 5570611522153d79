import { dateTime, relative } from '../format.ts';
import { html, type View } from '../html.ts';
import { card, note, table } from '../parts/layout.ts';
import { badge, whenLoaded, withCode } from '../parts/states.ts';
import { api, bodyOf, type Reply } from '../service/client.ts';
import { useLoaded } from '../service/hooks.ts';

type Schedule = Reply<typeof api.schedule.$get>;

const ROWS_SHOWN = 20;
const EVERY_MS = 15_000;

function nextRun({ running, next_run_at, cron, timezone }: Schedule): View {
  if (!running || !next_run_at)
    return html`<p>
      ${withCode('No scheduler is running. Start `rangecast scheduler`, or set `scheduler.enabled` and restart the server.')}
    </p>`;
  return html`<p>
    The next run is on <b>${dateTime(next_run_at)}</b>, ${relative(next_run_at)}.
    <span class="muted">Timetable <code>${cron}</code> in ${timezone}.</span>
  </p>`;
}

function pastRuns({ retrainings }: Schedule, symbol: string): View {
  const rows = retrainings
    .filter((run) => run.symbol === symbol)
    .slice(-ROWS_SHOWN)
    .reverse()
    .map(({ at, reason, status, problem, horizons = {} }) => [
      dateTime(at),
      html`<span class="prose">${reason}</span>`,
      badge(status === 'trained' ? 'good' : status === 'failed' ? 'bad' : 'plain', status),
      html`<span class="prose"
        >${withCode(
          problem ??
            Object.entries(horizons)
              .map(([name, one]) => `${name} ${one.model_version} ${one.outcome}`)
              .join(', '),
        )}</span
      >`,
    ]);
  return rows.length > 0
    ? table('Past retrainings', ['When', 'Why', 'Result', 'Detail'], rows)
    : note(`The scheduler has not retrained ${symbol} yet.`);
}

export function ScheduleCard({ symbol }: { symbol: string }): View {
  const schedule = useLoaded(
    () => bodyOf(api.schedule.$get({})),
    [],
    () => EVERY_MS,
  );
  return card(
    'Retraining',
    whenLoaded(schedule, 'the schedule', (known) => [
      nextRun(known),
      known.pending
        .filter((run) => run.symbol === symbol)
        .map(({ reason }) => note(`Waiting its turn: ${reason}`)),
      known.unwatched
        .filter((one) => one.symbol === symbol)
        .map(({ horizon, problem }) => note(withCode(`${horizon} is not watched: ${problem}`))),
      pastRuns(known, symbol),
    ]),
  );
}
