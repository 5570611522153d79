import { Series } from '@rangecast/kernels/series';
import { type CandleColumns, candleSeries } from './candles.ts';
import { calendarSeries } from './seasonality.ts';

/** The longest window: three days of 5-minute candles. */
const SLOW_WINDOW = 864;

/** How many candles a feature row can depend on, its own included: the longest window and the close before it. */
export const LOOKBACK = SLOW_WINDOW + 1;

/** An exponential average, cut off where the weights no longer matter so that its look-back is finite. */
export function ema(series: Series, span: number): Series {
  const window = Math.min(512, 2 ** Math.ceil(Math.log2(8 * span)));
  return series.mean(window, (span - 1) / (span + 1));
}

/** Wilder's smoothing, as RSI and ATR use it. */
export function wilder(series: Series, period: number): Series {
  return ema(series, 2 * period - 1);
}

/** A range averaged from very fast to slow. Blends of these five estimate the coming range. */
function rangeAverages(range: Series): Series[] {
  return [...[3, 12, 48, 192].map((span) => ema(range, span)), range.mean(SLOW_WINDOW)];
}

/** The series that several features share. */
export interface Ingredients {
  open: Series;
  high: Series;
  low: Series;
  close: Series;
  volume: Series;
  change: Series;
  returns: Series;
  trueRange: Series;
  logRangeSquared: Series;
  macd: Series;
  macdSignal: Series;
  plainRanges: Series[];
  /** The same with the usual rhythm of the week divided out. */
  deseasonedRanges: Series[];
  dayOfWeek: Series;
  hourOfDay: Series;
  usualRangeAhead(candles: number): Series;
}

/** The first candle has none before it, and takes its own close. */
function fillPreviousClose(values: Float64Array, { close }: CandleColumns, from: number): void {
  values[0] = close[Math.max(0, from - 1)];
  values.set(close.subarray(from, from + values.length - 1), 1);
}

export function prepareIngredients(intervalMs: number): Ingredients {
  const [open, high, low, close, volume] = (['open', 'high', 'low', 'close', 'volume'] as const).map(
    candleSeries,
  );
  const previousClose = Series.input(fillPreviousClose);
  const change = close.minus(previousClose);
  const trueRange = high.atLeast(previousClose).minus(low.atMost(previousClose));
  const relativeRange = trueRange.over(close);
  const macd = ema(close, 12).minus(ema(close, 26));
  const { dayOfWeek, hourOfDay, usualVariance } = calendarSeries(intervalMs);
  const usualRangeAhead = (count: number): Series => usualVariance(count).sqrt();
  return {
    open,
    high,
    low,
    close,
    volume,
    change,
    returns: change.over(previousClose),
    trueRange,
    logRangeSquared: high.over(low).log().squared(),
    macd,
    macdSignal: ema(macd, 9),
    plainRanges: rangeAverages(relativeRange),
    deseasonedRanges: rangeAverages(relativeRange.over(usualRangeAhead(-1))),
    dayOfWeek,
    hourOfDay,
    usualRangeAhead,
  };
}
