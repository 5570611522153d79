import { formatDuration, formatInstant } from '@rangecast/notation';
import type { Kind } from '../series.ts';

/** What some data is and when it runs. `first` and `last` are the times of rows, or null if there are none. */
export interface Extent {
  kind: Kind;
  interval: string | null;
  rows: number;
  first: string | null;
  last: string | null;
}

export function extentOf(kind: Kind, time: Float64Array, intervalMs?: number): Extent {
  const [first, last] = [time.at(0), time.at(-1)].map((ms) => (ms === undefined ? null : formatInstant(ms)));
  return { kind, interval: intervalMs ? formatDuration(intervalMs) : null, rows: time.length, first, last };
}
