import { floorTo } from './calendar.ts';
import { blankCandles, type Candles, viewRows } from './series.ts';

/**
 * Joins candles of `fineMs` into candles of `coarseMs`, a multiple of it, on the UTC grid.
 * A bucket is kept only when every one of its candles is present and on time.
 */
export function resample(fine: Candles, fineMs: number, coarseMs: number): Candles {
  if (fineMs === coarseMs) return fine;
  const { time, open, high, low, close, volume } = fine;
  const size = coarseMs / fineMs;
  const coarse = blankCandles(Math.floor(time.length / size));
  let rows = 0;
  for (let first = 0; first + size <= time.length; first++) {
    if (time[first] !== floorTo(time[first], coarseMs)) continue;
    let [top, bottom, traded, held] = [-Infinity, Infinity, 0, 0];
    for (; held < size && time[first + held] === time[first] + held * fineMs; held++) {
      top = Math.max(top, high[first + held]);
      bottom = Math.min(bottom, low[first + held]);
      traded += volume?.[first + held] ?? 0;
    }
    if (held < size) continue;
    coarse.time[rows] = time[first];
    coarse.open[rows] = open[first];
    coarse.high[rows] = top;
    coarse.low[rows] = bottom;
    coarse.close[rows] = close[first + size - 1];
    coarse.volume![rows++] = traded;
    first += size - 1;
  }
  return viewRows({ ...coarse, volume: volume && coarse.volume }, 0, rows);
}
