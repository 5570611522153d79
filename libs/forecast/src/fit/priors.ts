import { ANCHOR_HORIZONS } from '@rangecast/features';

export const PRIOR_PROBABILITIES = [
  0.005, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.995,
];

// Those quantiles of the move, as multiples of each horizon's seasonal_range feature. Like the feature's own
// constants, they were fitted on BTCUSDT and BNBUSDT candles from before 2024.
const MOVE_QUANTILES: Record<number, number[]> = {
  6: [0, 0, 0, 0.046, 0.136, 0.214, 0.301, 0.395, 0.502, 0.631, 0.811, 1.132, 1.509, 2.174, 3.746],
  18: [0, 0, 0.018, 0.068, 0.146, 0.227, 0.31, 0.402, 0.509, 0.64, 0.821, 1.174, 1.613, 2.382, 4.055],
  36: [0, 0, 0.031, 0.071, 0.151, 0.231, 0.315, 0.408, 0.515, 0.65, 0.845, 1.224, 1.691, 2.486, 4.176],
  72: [0, 0.002, 0.036, 0.077, 0.157, 0.238, 0.323, 0.418, 0.527, 0.667, 0.872, 1.282, 1.799, 2.621, 4.189],
};

/** What is known about a horizon before any of a symbol's rows are seen. */
export interface Prior {
  seasonalFeature: string;
  plainFeature: string;
  quantiles: number[];
  median: number;
}

/** A horizon without features of its own borrows the nearest one's, scaled by the square root of time. */
export function priorFor(candles: number): Prior {
  const distance = (other: number): number => Math.abs(Math.log(candles / other));
  const nearest = ANCHOR_HORIZONS.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  const quantiles = MOVE_QUANTILES[nearest].map((multiple) => multiple * Math.sqrt(candles / nearest));
  return {
    seasonalFeature: `seasonal_range_${nearest}`,
    plainFeature: `plain_range_${nearest}`,
    quantiles,
    median: quantiles[PRIOR_PROBABILITIES.indexOf(0.5)],
  };
}

/** Averages an estimate from `windows` independent windows with a prior that counts for `priorWindows`. */
export function shrink(
  estimate: number | undefined,
  windows: number,
  prior: number,
  priorWindows: number,
): number {
  return estimate === undefined ? prior : prior + ((estimate - prior) * windows) / (windows + priorWindows);
}
