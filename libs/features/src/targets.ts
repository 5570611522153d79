import { Series, SeriesProgram } from '@rangecast/kernels/series';
import { type CandleColumns, candleSeries } from './candles.ts';
import { remembered } from './remembered.ts';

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

/** Gives each target at the last candle of its window. */
const programFor = remembered((candles: number, ahead: number) => {
  const close = candleSeries('close').lagged(ahead);
  return new SeriesProgram<CandleColumns>([
    candleSeries('high').highest(candles).over(close).minus(1),
    Series.weightedSum([candleSeries('low').lowest(candles).over(close)], [-1], 1),
  ]);
});

/** One value for each candle. A window that would span a gap or pass the last candle has none. */
export function computeTargets(
  candles: CandleColumns,
  window: TargetWindow,
  intervalMs: number,
  runs = unbrokenRuns(candles.time, intervalMs),
): Targets {
  const ahead = candlesAhead(window);
  const [high, low] = [new Float64Array(runs.length), new Float64Array(runs.length)];
  const whole = [high, low].map((side) => side.subarray(0, Math.max(0, runs.length - ahead)));
  programFor(window.candles, ahead).run(candles, ahead, whole);
  for (let row = 0; row < runs.length; row++) if (runs[row] < ahead) high[row] = low[row] = NaN;
  return { high, low };
}
