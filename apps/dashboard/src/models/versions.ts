import { count, dateTime, percent } from '../format.ts';
import { html, type View } from '../html.ts';
import { judgement } from '../parts/judgement.ts';
import { note, table } from '../parts/layout.ts';
import { badge, failed, type Tone } from '../parts/states.ts';
import { api, bodyOf, saveFile, type Slot, succeeded, symbolParam } from '../service/client.ts';
import { useAction } from '../service/hooks.ts';

type Version = Slot['versions'][number];

const TONES: Record<Version['state'], Tone> = {
  live: 'good',
  retired: 'plain',
  staged: 'warn',
  rejected: 'bad',
  damaged: 'bad',
};
const routes = api.models[':symbol'][':slot'];
const reason = 'dashboard';

function description({ metadata, problem }: Version): View[] {
  if (!metadata) return ['', problem, '', ''];
  const trained = dateTime(metadata.trained_at);
  if (metadata.kind === 'classifier')
    return [
      trained,
      `${metadata.model}, ${count(metadata.rows.train)} rows`,
      metadata.metrics.balanced_accuracy.toFixed(3),
      '',
    ];
  const { recipe, samples, metrics, evidence } = metadata;
  return [
    trained,
    `${recipe}, ${count(samples)} samples`,
    `${percent(metrics.high_mae, 3)} / ${percent(metrics.low_mae, 3)}`,
    judgement(evidence),
  ];
}

export function VersionsCard({ slot, onChange }: { slot: Slot; onChange: () => void }): View {
  const action = useAction();
  const param = { ...symbolParam(slot.symbol), slot: slot.slot };
  const change = (request: () => Parameters<typeof bodyOf>[0]) => (): void =>
    action.run(() => bodyOf(request()).then(onChange));

  function promoteButton({ version, state, metadata }: Version): View {
    if (state === 'live' || !metadata) return null;
    const force = state === 'rejected';
    const promote = change(() => routes.promote.$post({ param, json: { version, force, reason } }));
    const onClick = (): unknown =>
      (!force || confirm(`${version} was rejected, as ${metadata.rejection}. Make it live anyway?`)) &&
      promote();
    return html`<button aria-label="Promote ${version}" onClick=${onClick}>Promote</button>`;
  }

  function downloads({ version, metadata }: Version): View {
    const save = (file: string) => (): void =>
      action.run(async () =>
        saveFile(
          file,
          await (
            await succeeded(routes[':version'][':role'].$get({ param: { ...param, version, role: file } }))
          ).blob(),
        ),
      );
    return (
      metadata &&
      html`<details>
        <summary aria-label="Download ${version}">Download</summary>
        ${metadata.artifacts.map(({ file }) => html`<button class="link" onClick=${save(file)}>${file}</button>`)}
      </details>`
    );
  }

  const isClassifier = slot.versions.some(({ metadata }) => metadata?.kind === 'classifier');
  const columns = [
    'Version',
    'State',
    'Trained',
    'Model',
    isClassifier ? '#Balanced accuracy' : '#Test MAE, high / low',
    isClassifier ? '' : 'Verdict',
    'Make live',
    'Files',
  ];
  const rows = slot.versions.map((one) => [
    html`<b>${one.version}</b>`,
    badge(TONES[one.state], one.state === 'live' && slot.pinned ? 'live, pinned' : one.state),
    ...description(one),
    promoteButton(one),
    downloads(one),
  ]);
  return html`<section class="card" aria-label="Versions">
    <div class="spread">
      <h2>Versions</h2>
      <span class="buttons">
        ${slot.pinned && html`<button onClick=${change(() => routes.unpin.$post({ param, json: { reason } }))}>Unpin</button>`}
        ${slot.predecessor && html`<button onClick=${change(() => routes.rollback.$post({ param, json: { reason, version: slot.predecessor! } }))}>Roll back to ${slot.predecessor}</button>`}
      </span>
    </div>
    ${failed(action.failure)}
    ${slot.pinned && note(`A rollback pinned ${slot.live}. New trainings will not replace it until you unpin it or promote another.`)}
    ${table('Stored versions', columns, rows)}
  </section>`;
}
