import { type Answer, type StandIn, startStandIn } from './server.ts';

export type CandleColumns = Record<'time' | 'open' | 'high' | 'low' | 'close', ArrayLike<number>> & {
  volume: ArrayLike<number> | null;
};

export interface Market {
  /** By symbol. Candles that open after `now` stay hidden until the clock reaches them. */
  candles: Record<string, CandleColumns>;
  now?: number | (() => number);
  /** The length of those candles; the default is 5m. */
  interval?: string;
}

const INTERVALS = '1s 1m 3m 5m 15m 30m 1h 2h 4h 6h 8h 12h 1d'.split(' ');
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PARAMETERS = ['symbol', 'interval', 'startTime', 'endTime', 'limit', 'timeZone'];

export const clockOf = ({ now = Date.now }: Market): number => (typeof now === 'number' ? now : now());

/** The twelve fields of each candle that opened from `from` to `to` inclusive. */
export function klines(
  market: Market,
  symbol: string,
  from: number,
  to: number,
  limit = Infinity,
): unknown[][] {
  const { interval = '5m' } = market;
  const { time, open, high, low, close, volume } = market.candles[symbol];
  const [length, now] = [parseInt(interval) * UNIT_MS[interval.slice(-1)], clockOf(market)];
  const rows: number[] = [];
  for (let row = 0; row < time.length && time[row] <= Math.min(to, now); row++)
    if (time[row] >= from) rows.push(row);
  return (from === -Infinity ? rows.slice(-limit) : rows.slice(0, limit)).map((row) => {
    // The running candle has not moved yet, so a client that keeps it holds wrong values.
    const values =
      time[row] + length > now
        ? [open[row], open[row], open[row], open[row], 0]
        : [open[row], high[row], low[row], close[row], volume?.[row] ?? 0];
    return [time[row], ...values.map(String), time[row] + length - 1, '0', 1, '0', '0', '0'];
  });
}

function answerKlines(market: Market, query: URLSearchParams): Answer {
  const refuse = (code: number, msg: string): Answer => ({ status: 400, body: { code, msg } });
  const [symbol, interval] = [query.get('symbol'), query.get('interval')];
  if ([...query.keys()].some((name) => !PARAMETERS.includes(name)))
    return refuse(-1104, 'Surplus parameter.');
  if (!symbol || !interval) return refuse(-1102, 'A mandatory parameter was not sent.');
  if (['startTime', 'endTime', 'limit'].some((name) => !/^\d{1,20}$/.test(query.get(name) ?? '0')))
    return refuse(-1100, 'Illegal characters found in a parameter.');
  if (!Object.hasOwn(market.candles, symbol)) return refuse(-1121, 'Invalid symbol.');
  if (!INTERVALS.includes(interval)) return refuse(-1120, 'Invalid interval.');
  if (interval !== (market.interval ?? '5m')) return { body: [] };
  const [from, to] = [Number(query.get('startTime') ?? -Infinity), Number(query.get('endTime') ?? Infinity)];
  return { body: klines(market, symbol, from, to, Math.min(1000, Number(query.get('limit') ?? 500))) };
}

export interface BinanceStandIn extends StandIn {
  /** How many requests for candles have arrived. */
  klineRequests(): number;
  /** The open time of every candle sent. */
  served: number[];
}

/** Binance's spot REST API: `/api/v3/time` and `/api/v3/klines`. */
export async function startBinance(market: Market): Promise<BinanceStandIn> {
  const served: number[] = [];
  const standIn = await startStandIn(({ pathname, searchParams }) => {
    if (pathname === '/api/v3/time') return { body: { serverTime: clockOf(market) } };
    if (pathname !== '/api/v3/klines') return { status: 404 };
    const answer = answerKlines(market, searchParams);
    if (Array.isArray(answer.body)) served.push(...(answer.body as number[][]).map(([time]) => time));
    return answer;
  });
  const klineRequests = (): number =>
    standIn.requests.filter((url) => url.pathname.endsWith('klines')).length;
  return { ...standIn, served, klineRequests };
}
