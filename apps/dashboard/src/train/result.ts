import { count, dateTime, percent } from '../format.ts';
import { html, type View } from '../html.ts';
import { judgement, skillText } from '../parts/judgement.ts';
import { note, table } from '../parts/layout.ts';
import { badge, failed } from '../parts/states.ts';
import { linkTo } from '../route.ts';
import { api, bodyOf, type Reply, symbolParam } from '../service/client.ts';
import { useLoaded } from '../service/hooks.ts';

type Training = NonNullable<Reply<typeof api.training.status.$get>['last_training']>;
type Result = Training['horizons'][string];
type Limits = Record<(typeof SCORES)[number][0], number>;

const SCORES = [
  ['high_mae', 'High, MAE'],
  ['low_mae', 'Low, MAE'],
  ['high_rmse', 'High, RMSE'],
  ['low_rmse', 'Low, RMSE'],
] as const;

function outcomeText({ outcome, rejection }: Result): string {
  if (outcome === 'live') return 'It met the thresholds and went live.';
  if (outcome === 'rejected') return `It was rejected, as ${rejection}. Whatever was live stays live.`;
  if (outcome === 'pinned')
    return 'It met the thresholds, but a rollback has pinned the live version. Promote it under Models.';
  return 'It met the thresholds and is staged. Promote it under Models.';
}

function horizonResult(name: string, result: Result, limits?: Limits): View {
  const { metrics, baselines, evidence, outcome, model_version, notes } = result;
  const rows = SCORES.map(([score, label]) => [
    label,
    html`<b class=${limits && metrics[score] >= limits[score] ? 'bad' : ''}
      >${percent(metrics[score], 3)}</b
    >`,
    percent(baselines.median[score], 3),
    percent(baselines.atr[score], 3),
    limits ? percent(limits[score], 1) : '–',
  ]);
  return html`<section class="card" aria-label=${name}>
    <div class="spread">
      <h3>${name} <span class="note">${model_version}</span></h3>
      <span
        >${badge(outcome === 'live' ? 'good' : outcome === 'rejected' ? 'bad' : 'plain', outcome)}
        ${judgement(evidence)}</span
      >
    </div>
    <p>${outcomeText(result)} ${evidence.verdict}</p>
    ${table(`Test errors of ${name}`, ['Test error', '#Model', '#Constant', '#ATR', '#Threshold'], rows)}
    ${note(`It has ${skillText(baselines.median.skill)} than a constant, and ${skillText(baselines.atr.skill)} than a multiple of ATR. `, notes.join(' '))}
  </section>`;
}

async function limitsOf({ symbol, horizons }: Training): Promise<Record<string, Limits | undefined>> {
  const { slots } = await bodyOf(api.models[':symbol'].$get({ param: symbolParam(symbol) }));
  const limits = slots.map(({ slot, versions }): [string, Limits | undefined] => {
    const metadata = versions.find(({ version }) => version === horizons[slot]?.model_version)?.metadata;
    return [slot, metadata?.kind === 'range' ? metadata.thresholds : undefined];
  });
  return Object.fromEntries(limits);
}

export function TrainingResult({ training }: { training: Training }): View {
  const { symbol, timestamp, samples, recipe, source, horizons, skipped } = training;
  const limits = useLoaded(() => limitsOf(training), [training.run_id]);
  return html`<div class="spread">
      <div>
        <h2>Last training: ${symbol}</h2>
        ${note(`${count(samples)} samples of ${source.label}, ${recipe} recipe, ${dateTime(timestamp)}`)}
      </div>
      <a class="button" href=${linkTo('forecast', symbol)}>See the forecast</a>
    </div>
    ${failed(limits.failure, limits.reload)}
    <div class="columns two">
      ${Object.entries(horizons).map(([name, result]) => horizonResult(name, result, limits.value?.[name]))}
    </div>
    ${Object.entries(skipped).map(([name, reason]) => note(`Skipped ${name}: ${reason}.`))}`;
}
