import type { CandlestickData, UTCTimestamp } from 'lightweight-charts';
import { api, bodyOf, symbolParam } from '../service/client.ts';

export type Candle = CandlestickData<UTCTimestamp>;

export interface History {
  /** Oldest first, by open time in seconds. */
  candles: Candle[];
  interval: string;
  stepSeconds: number;
  /** The source has nothing earlier. */
  isWhole: boolean;
}

const PAGE = 10_000;
const FIRST_PAGE = 1000;
/** A year of 5-minute candles. */
const MOST = 105_120;
const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

export const secondsOf = (time: string): UTCTimestamp => (Date.parse(time) / 1000) as UTCTimestamp;

async function page(symbol: string, limit: number, before?: number): Promise<History> {
  const query = { limit: String(limit), ...(before && { to: new Date(before * 1000).toISOString() }) };
  const { interval, candles } = await bodyOf(
    api.candles[':symbol'].$get({ param: symbolParam(symbol), query }),
  );
  const { time, open, high, low, close } = candles;
  return {
    candles: time.map((opened, row) => ({
      time: secondsOf(opened),
      open: open[row],
      high: high[row],
      low: low[row],
      close: close[row],
    })),
    interval,
    stepSeconds: parseInt(interval) * UNIT_SECONDS[interval.slice(-1)],
    isWhole: time.length < limit,
  };
}

/** The newest candles, joined to those already held where they meet, and reaching back `seconds` if they can. */
export async function extendHistory(symbol: string, seconds: number, held?: History): Promise<History> {
  let history = await page(symbol, FIRST_PAGE);
  if (history.candles.length === 0) return history;
  const [{ time: firstNew }] = history.candles;
  if (held?.interval === history.interval && held.candles.some(({ time }) => time === firstNew))
    history = {
      ...held,
      candles: held.candles.filter(({ time }) => time < firstNew).concat(history.candles),
    };

  const earliest = history.candles.at(-1).time - seconds;
  while (!history.isWhole && history.candles[0].time > earliest && history.candles.length < MOST) {
    const missing = Math.ceil((history.candles[0].time - earliest) / history.stepSeconds);
    const earlier = await page(symbol, Math.min(PAGE, missing), history.candles[0].time);
    history = { ...earlier, candles: earlier.candles.concat(history.candles) };
  }
  return history;
}
