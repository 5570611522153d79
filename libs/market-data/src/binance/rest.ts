// https://github.com/binance/binance-spot-api-docs/blob/master/rest-api.md

import { RangecastError } from '@rangecast/errors';
import { formatDuration, intervalMs } from '@rangecast/notation';
import { floorTo, HOUR_MS, MINUTE_MS, type Span } from '../calendar.ts';
import { get, type Patience, pause, type Reply, retryAfterMs, urlUnder } from '../http.ts';
import { candlesFrom } from '../read/memory.ts';
import { blankCandles, type Candles, fieldsOf, viewSpan } from '../series.ts';

const BINANCE_URL = 'https://api.binance.com';
const KLINE_FIELDS = fieldsOf('candles');
export const PAGE_ROWS = 1000;
/** Binance allows an address 6,000 a minute. The rest is left for the user's other programs. */
const WEIGHT_BUDGET = 4800;
/** A candle this recent may be missing only because it is not published yet. */
const SETTLED_MS = HOUR_MS;

/** Binance.US is an exchange of its own, with its own prices. */
export const binanceMarket = (baseUrl = BINANCE_URL): string =>
  urlUnder(baseUrl, '').hostname.endsWith('binance.us') ? 'binance-us' : 'binance-spot';

const INTERVALS_MS = '1d 12h 8h 6h 4h 2h 1h 30m 15m 5m 3m 1m 1s'.split(' ').map(intervalMs);

/** The longest of Binance's intervals from which candles of `lengthMs` can be built. */
export const binanceIntervalFor = (lengthMs: number): number =>
  INTERVALS_MS.find((ms) => lengthMs % ms === 0)!;

function refusal(reply: Reply, symbol: string): RangecastError {
  const { status, body } = reply;
  const seconds = Math.ceil(retryAfterMs(reply) / 1000);
  const wait = seconds > 0 ? `${seconds} s` : 'a few minutes';
  const refused = (message: string): RangecastError =>
    new RangecastError('exchange_refused', message, { details: { status, retry_after_s: seconds } });
  if (/"code":\s*-11(21|00)\b/.test(body.toString()))
    return new RangecastError(
      'unknown_symbol',
      `Binance has no symbol ${symbol}. Check the spelling (such as BTCUSDT), or pass --file.`,
    );
  if (status === 418)
    return refused(
      `Binance has banned this address for too many requests (418). Wait ${wait}, or pass --file.`,
    );
  if (status === 429)
    return refused(`Binance is limiting this address's requests (429). Try again in ${wait}.`);
  if (status === 451)
    return refused(
      'Binance does not serve this location (451). In the US set RANGECAST_BINANCE_URL=https://api.binance.us; otherwise pass --file.',
    );
  if (status === 403) return refused(`Binance's firewall refused the request (403). Try again in ${wait}.`);
  if (status >= 500)
    return new RangecastError(
      'exchange_unreachable',
      `Binance is failing (${status}). Try again later, or pass --file.`,
    );
  return refused(
    `Binance gave an unexpected reply (${status}). Check RANGECAST_BINANCE_URL, or pass --file.`,
  );
}

export interface Page {
  candles: Candles;
  /** No other candle opened within this span. */
  known: Span;
  hasMore: boolean;
}

/** One symbol's candles, from the spot REST API. */
export class BinanceClient {
  private serverTime: number | undefined;
  private usedWeight = 0;

  constructor(
    private readonly symbol: string,
    private readonly baseUrl = BINANCE_URL,
    private readonly patience: Patience = {},
  ) {}

  private async call<Body>(path: string, isBody: (body: Body) => boolean): Promise<Body> {
    if (this.usedWeight >= WEIGHT_BUDGET) await pause(MINUTE_MS - (Date.now() % MINUTE_MS), this.patience);
    const advice = 'Check the network, or pass --file; the symbol DEMO needs neither.';
    const reply = await get('Binance', urlUnder(this.baseUrl, `api/v3/${path}`), advice, this.patience);
    this.usedWeight = Number(reply.headers.get('x-mbx-used-weight-1m'));
    const body = (await new Response(reply.body as BodyInit).json().catch(() => null)) as Body | null;
    if (reply.status !== 200 || body === null || !isBody(body)) throw refusal(reply, this.symbol);
    return body;
  }

  /** Closed candles that opened before `to`: the earliest from `from` on, or without it the latest. */
  async page(stepMs: number, to: number, from?: number, limit = PAGE_ROWS): Promise<Page> {
    // Nothing marks the newest row as unfinished, so the server's clock is read before any row is.
    const serverTime = (this.serverTime ??= (
      await this.call<{ serverTime: number }>('time', (body) => Number.isFinite(body.serverTime))
    ).serverTime);
    const [start, end] = [from ?? 0, Math.min(to, floorTo(serverTime, stepMs))];
    if (end <= start) return { candles: blankCandles(0), known: [start, start], hasMore: false };
    const query = new URLSearchParams({
      symbol: this.symbol,
      interval: formatDuration(stepMs),
      ...(from !== undefined && { startTime: String(from) }),
      endTime: String(end - 1),
      limit: String(limit),
    });
    const data = await this.call<unknown[]>(`klines?${query}`, Array.isArray);
    const rows = candlesFrom({ columns: KLINE_FIELDS, data }, "Binance's reply", { skip_invalid: true });
    const candles = viewSpan(rows, start, end);
    const last = candles.time.at(-1);
    const isFull = last !== undefined && data.length >= limit;
    const afterLast = last === undefined ? start : floorTo(last, stepMs) + stepMs;
    const knownTo = Math.min(end, Math.max(afterLast, floorTo(serverTime - SETTLED_MS, stepMs)));
    if (isFull && from === undefined) return { candles, known: [candles.time[0], knownTo], hasMore: true };
    if (isFull && afterLast < end) return { candles, known: [start, last + 1], hasMore: true };
    return { candles, known: [start, knownTo], hasMore: false };
  }
}
