import { Series } from '@rangecast/kernels/series';

/** Oldest first. `time` is each candle's open time, in epoch milliseconds. */
export interface CandleColumns {
  time: Float64Array;
  open: Float64Array;
  high: Float64Array;
  low: Float64Array;
  close: Float64Array;
  volume: Float64Array | null;
}

export function sliceCandles(candles: CandleColumns, start: number, end?: number): CandleColumns {
  const { time, open, high, low, close, volume } = candles;
  return {
    time: time.subarray(start, end),
    open: open.subarray(start, end),
    high: high.subarray(start, end),
    low: low.subarray(start, end),
    close: close.subarray(start, end),
    volume: volume && volume.subarray(start, end),
  };
}

/** A column, as the input of a program that runs on candles. */
export function candleSeries(name: keyof CandleColumns): Series {
  return Series.input((values, candles: CandleColumns, from) =>
    values.set(candles[name]!.subarray(from, from + values.length)),
  );
}
