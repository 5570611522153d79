import { formatDuration } from '@rangecast/notation';
import { counted, invalidData, type Reading, type Rows } from './read/reading.ts';
import { resample } from './resample.ts';
import type { Candles } from './series.ts';

/** The commonest of `valueAt(0)` to `valueAt(count - 1)`, and the smallest of them on a tie. */
export function commonest(count: number, valueAt: (index: number) => number): number | undefined {
  const counts = new Map<number, number>();
  for (let start = 0, end = 1; start < count; start = end++) {
    const value = valueAt(start);
    while (end < count && valueAt(end) === value) end++;
    counts.set(value, (counts.get(value) ?? 0) + end - start);
  }
  return [...counts].sort((one, other) => other[1] - one[1] || one[0] - other[0])[0]?.[0];
}

/** The time between most candles; 0 for a single one. */
export function usualStep(time: Float64Array): number {
  return commonest(time.length - 1, (row) => time[row + 1] - time[row]) ?? 0;
}

/** The length of a file's candles, which one candle alone cannot show. */
export function findInterval({ time, place }: Rows, reading: Reading): number | undefined {
  const stepAt = (row: number): number => time[row + 1] - time[row];
  const interval = usualStep(time);
  for (let row = 0; row + 3 < time.length; row++) {
    const step = stepAt(row);
    if (step < interval && step === stepAt(row + 1) && step === stepAt(row + 2))
      throw invalidData(
        `${reading.where(place[row])} begins ${formatDuration(step)} candles among ${formatDuration(interval)} ones. Give candles of one length at a time.`,
      );
  }
  return interval || undefined;
}

/** Resamples finer candles, with a note, and refuses coarser ones. */
export function toInterval(
  candles: Candles,
  heldMs: number,
  wantedMs: number,
  name: string,
  notes: string[],
): Candles {
  if (heldMs === wantedMs) return candles;
  const [held, wanted] = [heldMs, wantedMs].map(formatDuration);
  if (wantedMs % heldMs !== 0)
    throw invalidData(
      `${name} has ${held} candles, from which ${wanted} ones cannot be made. Pass --interval ${held} to use them as they are.`,
    );
  const coarse = resample(candles, heldMs, wantedMs);
  const unused = candles.time.length - (coarse.time.length * wantedMs) / heldMs;
  const leftOut = unused > 0 ? `, leaving out ${counted(unused, 'candle')} in incomplete buckets` : '';
  notes.push(`Resampled ${held} candles to ${wanted}${leftOut}.`);
  return coarse;
}
