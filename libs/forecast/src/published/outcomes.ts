import { type CandleColumns, computeTargets, type Targets } from '@rangecast/features';
import { intervalMs } from '@rangecast/notation';
import { countBelow } from '../rows/select.ts';
import type { Entry } from './entry.ts';

/** How far the price really went within a forecast's horizon. */
export interface Outcome {
  max_ratio: number;
  min_ratio: number;
  high: number;
  low: number;
}

/** Gives an entry's outcome by the training targets' own formula: null while it is open, or if it spans a gap. */
export function outcomesIn(candles: CandleColumns, interval: string): (entry: Entry) => Outcome | null {
  const step = intervalMs(interval);
  const byWindow = new Map<string, Targets>();
  return ({ as_of, valid_until, horizon_length }) => {
    const opened = Date.parse(as_of) - step;
    const row = countBelow(candles.time, opened);
    if (candles.time[row] !== opened) return null;
    const length = intervalMs(horizon_length);
    const window = {
      candles: length / step,
      include_current_candle: Date.parse(valid_until) - Date.parse(as_of) < length,
    };
    const key = JSON.stringify(window);
    const targets = byWindow.get(key) ?? computeTargets(candles, window, step);
    byWindow.set(key, targets);
    const [max_ratio, min_ratio, close] = [targets.high[row], targets.low[row], candles.close[row]];
    if (Number.isNaN(max_ratio)) return null;
    // Going through a ratio leaves noise in a price's last digits.
    const price = (ratio: number): number => Number((close * (1 + ratio)).toPrecision(13));
    return { max_ratio, min_ratio, high: price(max_ratio), low: price(-min_ratio) };
  };
}
