import { DAY_MS, HOUR_MS } from './calendar.ts';

export interface Gap {
  /** The row of the first candle after the gap. */
  index: number;
  /** When the candle before the gap closed, in epoch ms. */
  from: number;
  /** When the candle after it opened. */
  to: number;
  /** How many candles would fill it, counting a part of one as one. */
  missing: number;
}

/** Every stretch of time that no candle covers. */
export function findGaps(time: Float64Array, interval_ms: number): Gap[] {
  // Daily candles that follow a local midnight are 25 hours apart when the clocks go back.
  const longestStep = interval_ms + (interval_ms >= DAY_MS ? HOUR_MS : 0);
  const gaps: Gap[] = [];
  for (let index = 1; index < time.length; index++) {
    if (time[index] - time[index - 1] <= longestStep) continue;
    const [from, to] = [time[index - 1] + interval_ms, time[index]];
    gaps.push({ index, from, to, missing: Math.ceil((to - from) / interval_ms) });
  }
  return gaps;
}
