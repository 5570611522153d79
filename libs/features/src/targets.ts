import { withSeries } from '@rangecast/kernels/series';
import type { CandleColumns } from './candles.ts';

/** How far the price rose (`high`) and fell (`low`) from each close, as a ratio. NaN where that is unknown. */
export interface Targets {
  high: Float64Array;
  low: Float64Array;
}

export interface TargetWindow {
  candles: number;
  /** Starts the window at the candle that has just closed, and not at the next. */
  include_current_candle: boolean;
}

/** How many candles after a row must have closed before its target is known. */
export function candlesAhead(window: TargetWindow): number {
  return window.candles - Number(window.include_current_candle);
}

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const FRIDAY = 5;

/** Daily candles may follow a local midnight, which shifts with the clocks, and may skip the weekend. */
function isNextDay(earlier: number, later: number): boolean {
  const isAbout = (days: number): boolean => Math.abs(later - earlier - days * DAY_MS) <= HOUR_MS;
  return isAbout(1) || (isAbout(3) && new Date(earlier + DAY_MS / 2).getUTCDay() === FRIDAY);
}

/** For each candle, how many follow it without a gap. */
export function unbrokenRuns(time: Float64Array, intervalMs: number): Int32Array {
  const runs = new Int32Array(time.length);
  for (let row = time.length - 2; row >= 0; row--) {
    const follows =
      intervalMs === DAY_MS ? isNextDay(time[row], time[row + 1]) : time[row + 1] - time[row] === intervalMs;
    runs[row] = follows ? runs[row + 1] + 1 : 0;
  }
  return runs;
}

/** One value for each candle. A window that would span a gap or pass the last candle has none. */
export function computeTargets(candles: CandleColumns, window: TargetWindow, intervalMs: number): Targets {
  const { close } = candles;
  const ahead = candlesAhead(window);
  const runs = unbrokenRuns(candles.time, intervalMs);
  const high = new Float64Array(close.length);
  const low = new Float64Array(close.length);
  withSeries((space) => {
    const extremes = [
      space.from(candles.high).highest(window.candles),
      space.from(candles.low).lowest(window.candles),
    ];
    const [highest, lowest] = extremes.map((series) => series.values());
    for (let row = 0; row < close.length; row++) {
      const isKnown = runs[row] >= ahead;
      high[row] = isKnown ? highest[row + ahead] / close[row] - 1 : NaN;
      low[row] = isKnown ? 1 - lowest[row + ahead] / close[row] : NaN;
    }
  });
  return { high, low };
}
