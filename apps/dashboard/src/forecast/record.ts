import { count, dateTime, percent, price } from '../format.ts';
import { html, type View } from '../html.ts';
import { note, table } from '../parts/layout.ts';
import { badge } from '../parts/states.ts';
import type { PastForecast } from '../service/client.ts';

const ROWS_SHOWN = 8;
const SIDES = ['high', 'low'] as const;

const isFair = (past: PastForecast): boolean => past.origin === 'logged' || !past.seen_in_training;

function isInside(past: PastForecast, side: 'high' | 'low'): boolean {
  const [lower, upper] = past[`${side}_interval`];
  return past.outcome![side] >= lower && past.outcome![side] <= upper;
}

/** Only forecasts that the model could not have learnt from are counted. */
function summary(settled: PastForecast[]): string {
  const fair = settled.filter(isFair);
  if (fair.length === 0)
    return 'The model was trained on these candles, so they prove nothing. A fair record builds up as new horizons end; a backtest gives one now.';
  const inside = fair.flatMap((past) => SIDES.filter((side) => isInside(past, side))).length;
  const aim = percent(fair[0].interval_level, 0);
  return `On candles that the model had not seen, ${count(inside)} of ${count(2 * fair.length)} highs and lows (${percent(inside / (2 * fair.length), 0)}) fell inside their interval. The aim is ${aim}.`;
}

function row(past: PastForecast): View[] {
  const origin =
    past.origin === 'logged'
      ? badge('good', 'Published')
      : badge('plain', isFair(past) ? 'Replayed' : 'Replayed, seen in training');
  return [
    dateTime(past.as_of),
    ...SIDES.flatMap((side) => [
      price(past[side], past.close),
      html`${!isInside(past, side) && badge('warn', 'outside')} ${price(past.outcome![side], past.close)}`,
    ]),
    past.model_version,
    origin,
  ];
}

export function trackRecord(past: PastForecast[]): View {
  const settled = past.filter(({ outcome }) => outcome);
  if (settled.length === 0)
    return note('No forecast has run its course yet. Come back once a horizon has ended.');
  const columns = [
    'Made',
    '#Forecast high',
    '#Actual high',
    '#Forecast low',
    '#Actual low',
    'Version',
    'Origin',
  ];
  return [
    html`<p>${summary(settled)}</p>`,
    table('Past forecasts', columns, settled.slice(-ROWS_SHOWN).reverse().map(row)),
  ];
}
