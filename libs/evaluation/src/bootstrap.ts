import { seededRandom } from '@rangecast/kernels';
import { quantiles } from './quantiles.ts';

export interface Estimate {
  value: number | null;
  /** The 95% confidence interval. Null when there are too few periods to resample. */
  ci: [number, number] | null;
}

const RESAMPLES = 500;
const FEWEST_PERIODS = 5;
const SEED = 1;

/**
 * Estimates statistics that are functions of sums, given those sums for each period in time order. Neighbouring
 * periods are alike, so the circular block bootstrap resamples runs of them, each as long as the cube root of
 * their number.
 */
export function bootstrapSums<Name extends string>(
  periods: Float64Array[],
  statistics: (sums: Float64Array) => Record<Name, number | null>,
): Record<Name, Estimate> {
  const count = periods.length;
  const width = periods[0].length;
  // Running totals over two laps make the sum of any run one subtraction.
  const running = new Float64Array((2 * count + 1) * width);
  for (let period = 0; period < 2 * count; period++)
    for (let sum = 0; sum < width; sum++)
      running[(period + 1) * width + sum] = running[period * width + sum] + periods[period % count][sum];

  const random = seededRandom(SEED);
  const runLength = Math.ceil(Math.cbrt(count));
  const resample = (): Float64Array => {
    const sums = new Float64Array(width);
    for (let needed = count; needed > 0; needed -= runLength) {
      const start = Math.floor(random() * count) * width;
      const end = start + Math.min(runLength, needed) * width;
      for (let sum = 0; sum < width; sum++) sums[sum] += running[end + sum] - running[start + sum];
    }
    return sums;
  };

  const draws = Array.from({ length: count >= FEWEST_PERIODS ? RESAMPLES : 0 }, () => statistics(resample()));
  const overall = statistics(running.subarray(count * width, (count + 1) * width));
  const estimates = (Object.keys(overall) as Name[]).map((name) => {
    const values = draws.flatMap((draw) => draw[name] ?? []);
    return [name, { value: overall[name], ci: values.length > 0 ? quantiles(values, [0.025, 0.975]) : null }];
  });
  return Object.fromEntries(estimates) as Record<Name, Estimate>;
}
