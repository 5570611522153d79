import { createHash } from 'node:crypto';
import { zipSync } from 'fflate';
import { clockOf, klines, type Market } from './binance.ts';
import { type StandIn, startStandIn } from './server.ts';

const DAY_MS = 86_400_000;
const MICROSECONDS_FROM = Date.UTC(2025, 0);
const FILE =
  /^\/data\/spot\/(monthly|daily)\/klines\/([^/]+)\/(\w+)\/(\2-\3-(\d{4}-\d\d(?:-\d\d)?))\.zip(\.CHECKSUM)?$/;

/** When a file's period ends, and when the file appears: the next day, or the next month's first Monday. */
function timesOf(from: number, isMonthly: boolean): { to: number; published: number } {
  if (!isMonthly) return { to: from + DAY_MS, published: from + DAY_MS };
  const to = new Date(from).setUTCMonth(new Date(from).getUTCMonth() + 1);
  return { to, published: to + ((8 - new Date(to).getUTCDay()) % 7) * DAY_MS };
}

/** Binance's public archive of spot candles. `served` is the open time of every candle sent. */
export async function startArchive(market: Market): Promise<StandIn & { served: number[] }> {
  const served: number[] = [];
  const standIn = await startStandIn(({ pathname }) => {
    const [, period, symbol, interval, stem, date, checksum] = FILE.exec(decodeURIComponent(pathname)) ?? [];
    if (!Object.hasOwn(market.candles, symbol) || interval !== (market.interval ?? '5m'))
      return { status: 404 };
    const from = Date.parse(date);
    const { to, published } = timesOf(from, period === 'monthly');
    const rows = klines(market, symbol, from, to - 1) as number[][];
    if (rows.length === 0 || clockOf(market) < published) return { status: 404 };
    const scale = from >= MICROSECONDS_FROM ? 1000 : 1;
    const lines = rows.map(
      (row) => `${row.map((cell, at) => (at === 0 || at === 6 ? cell * scale : cell)).join()}\n`,
    );
    const zip = zipSync({ [`${stem}.csv`]: Buffer.from(lines.join('')) }, { level: 1, mtime: to });
    if (checksum) return { body: `${createHash('sha256').update(zip).digest('hex')}  ${stem}.zip\n` };
    for (const [time] of rows) served.push(time);
    return { body: zip };
  });
  return { ...standIn, served };
}
