// An hour of Dukascopy's ticks, as its older feed packs it (.bi5) and as its newer one sends it (JSON).

import { blankTicks, type Ticks } from '../../series.ts';
import { checkBytes, LIMITS } from '../limits.ts';
import { invalidData } from '../reading.ts';

const HOUR_PATH = /(?:^|[\\/])([^\\/]*)[\\/](\d{4})[\\/](0\d|1[01])[\\/](\d\d)[\\/](\d\d)h_ticks\.bi5$/i;
const RECORD_BYTES = 20;
const LZMA_HEADER_BYTES = 13;

const MAJOR = '(AUD|CAD|CHF|EUR|GBP|NZD|USD)';
const PRICE_SCALES: [RegExp, number][] = [
  [new RegExp(`^${MAJOR}${MAJOR}$`), 100_000],
  [new RegExp(`^(${MAJOR}JPY|XA[UG]USD)$`), 1000],
  [/^(BTC|ETH)USD$/, 10],
];

/** A .bi5 file names neither its instrument nor its hour: its path does, counting months from 00. */
export function describeBi5(
  path: string,
  name: string,
  scale?: number,
): { symbol: string; hour: number; scale: number } {
  const [, symbol, year, month, day, hour] = HOUR_PATH.exec(path) ?? [];
  if (symbol === undefined)
    throw invalidData(
      `${name} takes its date from its path. Keep it in folders such as EURUSD/2025/00/31/14h_ticks.bi5.`,
    );
  scale ??= PRICE_SCALES.find(([pattern]) => pattern.test(symbol.toUpperCase()))?.[1];
  if (!scale)
    throw invalidData(
      `${name} holds prices as whole numbers, and their scale for ${symbol} is not known. Pass --price-scale, such as 1000 for three decimals.`,
    );
  return { symbol, hour: Date.UTC(+year, +month, +day, +hour), scale };
}

export async function decodeBi5(packed: Buffer, name: string, hour: number, scale: number): Promise<Ticks> {
  if (packed.length === 0) return blankTicks(0);
  if (packed.length < LZMA_HEADER_BYTES || packed[0] !== 0x5d) throw new Error('no LZMA header');
  const size = Number(packed.readBigInt64LE(5));
  if (size < 0 || size % RECORD_BYTES !== 0) throw new Error('not a whole number of ticks');
  checkBytes(name, Math.max(size, packed.readUInt32LE(1) / 4), LIMITS.freeBytes);
  const { decompress } = await import('lzma1');
  const bytes = decompress(packed);
  if (bytes.length !== size) throw new Error('fewer ticks than its header says');
  const records = new DataView(bytes.buffer, bytes.byteOffset, size);
  const ticks = blankTicks(size / RECORD_BYTES);
  // Volumes are single-precision millions, so 0.82 arrives as 0.8199999928.
  const rounded = new Map<number, number>();
  const volumeAt = (at: number): number => {
    const bits = records.getInt32(at);
    if (!rounded.has(bits)) rounded.set(bits, Number(records.getFloat32(at).toPrecision(7)));
    return rounded.get(bits)!;
  };
  for (let row = 0, at = 0; at < size; row++, at += RECORD_BYTES) {
    const sinceHour = records.getUint32(at);
    if (sinceHour > 3_600_000) throw new Error('a tick outside its hour');
    ticks.time[row] = hour + sinceHour;
    ticks.ask[row] = records.getInt32(at + 4) / scale;
    ticks.bid[row] = records.getInt32(at + 8) / scale;
    ticks.ask_volume![row] = volumeAt(at + 12);
    ticks.bid_volume![row] = volumeAt(at + 16);
  }
  return ticks;
}

type DeltaTicks = Record<'timestamp' | 'multiplier' | 'ask' | 'bid', number> &
  Record<'times' | 'asks' | 'bids' | 'askVolumes' | 'bidVolumes', number[]>;

export function isDeltaTicks(value: object): value is DeltaTicks {
  const { times, asks, bids, askVolumes, bidVolumes } = value as DeltaTicks;
  const columns = [times, asks, bids, askVolumes, bidVolumes];
  return (
    'timestamp' in value && columns.every((column) => Array.isArray(column) && column.length === times.length)
  );
}

/** Volumes become millions, the unit of Dukascopy's other formats. */
export function decodeDeltaTicks(hour: DeltaTicks): Ticks {
  const number = (value: unknown): number => (typeof value === 'number' ? value : NaN);
  const accumulate = (first: number, deltas: number[]): Float64Array =>
    Float64Array.from(deltas, (delta) => (first += number(delta)));
  // Dividing by a whole number gives the double nearest to the decimal price; multiplying would not.
  const scale = Number((1 / number(hour.multiplier)).toPrecision(12));
  const prices = (first: number, deltas: number[]): Float64Array =>
    accumulate(Math.round(number(first) * scale), deltas).map((steps) => steps / scale);
  return {
    time: accumulate(number(hour.timestamp), hour.times),
    bid: prices(hour.bid, hour.bids),
    ask: prices(hour.ask, hour.asks),
    bid_volume: Float64Array.from(hour.bidVolumes, (units) => number(units) / 1e6),
    ask_volume: Float64Array.from(hour.askVolumes, (units) => number(units) / 1e6),
  };
}
