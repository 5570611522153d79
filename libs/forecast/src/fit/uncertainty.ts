import { quantiles } from '@rangecast/evaluation';
import type { FeatureColumns } from '@rangecast/features';
import { columnNamed, type WindowSample } from '../rows/select.ts';
import { type BySide, SIDES } from '../sides.ts';
import { PRIOR_PROBABILITIES, shrink } from './priors.ts';

/** The distribution of a move: it stays under `multiples[i]` times the scale with `probabilities[i]`. */
export interface Uncertainty {
  level: number;
  /** `forecast` for the side's own forecast, or else the name of a feature. */
  scale: string;
  probabilities: number[];
  multiples: number[];
}

const PRIOR_WINDOWS = 30;
/** Beyond the last quantile, the chance of a larger move falls with the cube of its size. */
const TAIL_EXPONENT = 3;

/** Linear between the points, level beyond them. Where several share an x, the first counts. */
function interpolate(xs: number[], ys: number[], x: number): number {
  const above = xs.findIndex((other) => other >= x);
  if (above <= 0) return ys.at(above);
  const below = above - 1;
  return ys[below] + ((x - xs[below]) / (xs[above] - xs[below])) * (ys[above] - ys[below]);
}

export function boundProbabilities(level: number): [number, number] {
  return [Number(((1 - level) / 2).toFixed(10)), Number(((1 + level) / 2).toFixed(10))];
}

/** Pools both sides, and leans on `priorMultiples` while the independent windows are few. */
export function fitUncertainty(
  { rows: actual, windows }: WindowSample,
  scales: BySide<Float32Array>,
  { level, scale, priorMultiples }: { level: number; scale: string; priorMultiples: number[] },
): Uncertainty {
  const ratios = new Float64Array(2 * actual.high.length);
  let count = 0;
  for (const side of SIDES) {
    const [moves, sizes] = [actual[side], scales[side]];
    for (let row = 0; row < moves.length; row++)
      if (sizes[row] > 0) ratios[count++] = moves[row] / sizes[row];
  }
  const probabilities = [...new Set([...PRIOR_PROBABILITIES, ...boundProbabilities(level)])].sort(
    (a, b) => a - b,
  );
  const observed = count > 0 ? quantiles(ratios.subarray(0, count), probabilities) : [];
  const multiples = probabilities.map((probability, at) =>
    shrink(
      observed.at(at),
      windows,
      interpolate(PRIOR_PROBABILITIES, priorMultiples, probability),
      PRIOR_WINDOWS,
    ),
  );
  return { level, scale, probabilities, multiples };
}

export function scaleOf(
  { scale }: Uncertainty,
  features: FeatureColumns,
  forecast: Float32Array,
): Float32Array {
  return scale === 'forecast' ? forecast : columnNamed(features, scale);
}

export interface Bounds {
  lower: Float32Array;
  upper: Float32Array;
}

/** The interval of each row, stretched where need be to hold the forecast. */
export function intervalBounds(
  uncertainty: Uncertainty,
  scale: Float32Array,
  forecast: Float32Array,
): Bounds {
  const [lower, upper] = boundProbabilities(uncertainty.level).map((probability) =>
    interpolate(uncertainty.probabilities, uncertainty.multiples, probability),
  );
  return {
    lower: forecast.map((value, row) => Math.min(value, lower * scale[row])),
    upper: forecast.map((value, row) => Math.max(value, upper * scale[row])),
  };
}

/** The probability that the move reaches the ratio `move`. */
export function reachProbability(
  { probabilities, multiples }: Uncertainty,
  scale: number,
  move: number,
): number {
  if (!(scale > 0)) return move > 0 ? 0 : 1;
  const multiple = move / scale;
  const largest = multiples.at(-1);
  const chance = 1 - interpolate(multiples, probabilities, multiple);
  return multiple > largest ? chance * (Math.max(largest, 0) / multiple) ** TAIL_EXPONENT : chance;
}
