import { type Candles, pickRows, PRICES, type Ticks, VOLUMES } from '../series.ts';
import type { Batch, Problem, Reading } from './reading.ts';

/** Exports carry noise such as 1.1866200000000002, which must not make a sound row impossible. */
export const NOISE = 1 + 1e-12;

const [EARLIEST, LATEST] = [Date.UTC(1900, 0), Date.UTC(2300, 0)];

// Rows are first put through one quick test each, and only those that fail it are examined.

function doubtfulCandles({ time, open, high, low, close, volume }: Candles): number[] {
  const rows = [];
  for (let row = 0; row < time.length; row++) {
    const isSound =
      time[row] >= EARLIEST &&
      time[row] < LATEST &&
      low[row] > 0 &&
      high[row] < Infinity &&
      low[row] <= open[row] &&
      open[row] <= high[row] &&
      low[row] <= close[row] &&
      close[row] <= high[row] &&
      !(volume && (volume[row] < 0 || volume[row] === Infinity));
    if (!isSound) rows.push(row);
  }
  return rows;
}

function doubtfulTicks({ time, bid, ask, bid_volume, ask_volume }: Ticks): number[] {
  const rows = [];
  for (let row = 0; row < time.length; row++) {
    const isSound =
      time[row] >= EARLIEST &&
      time[row] < LATEST &&
      bid[row] > 0 &&
      bid[row] < Infinity &&
      ask[row] > 0 &&
      ask[row] < Infinity &&
      !(bid_volume && (bid_volume[row] < 0 || bid_volume[row] === Infinity)) &&
      !(ask_volume && (ask_volume[row] < 0 || ask_volume[row] === Infinity));
    if (!isSound) rows.push(row);
  }
  return rows;
}

function faultOf({ kind, rows }: Batch, row: number): [Problem, string?] | undefined {
  const value = (field: string): number => rows[field]?.[row] ?? NaN;
  const missing = PRICES[kind].filter((field) => Number.isNaN(value(field)));
  if (missing.length === PRICES[kind].length) return ['empty'];
  if (!(value('time') >= EARLIEST && value('time') < LATEST))
    return ['unreadable', 'its time is neither a date nor a count of s, ms, µs or ns since 1970'];
  // A tick may leave out the side that did not change.
  if (missing.length > 0 && kind === 'candles') return ['unreadable', `${missing[0]} has no value`];
  const outOfRange =
    PRICES[kind].find((field) => value(field) <= 0 || value(field) === Infinity) ??
    VOLUMES[kind].find((field) => value(field) < 0 || value(field) === Infinity);
  if (outOfRange) return ['impossible', `${outOfRange} cannot be ${value(outOfRange)}`];
  for (const [upper, lower] of [
    ['high', 'low'],
    ['high', 'open'],
    ['high', 'close'],
    ['open', 'low'],
    ['close', 'low'],
  ])
    if (value(upper) * NOISE < value(lower))
      return ['impossible', `${upper} ${value(upper)} is below ${lower} ${value(lower)}`];
  return undefined;
}

export function withoutRows<Rows extends Batch['rows']>(rows: Rows, dropped: number[]): Rows {
  if (dropped.length === 0) return rows;
  const kept = new Uint32Array(rows.time.length - dropped.length);
  for (let row = 0, skipped = 0; row < rows.time.length; row++) {
    if (row === dropped[skipped]) skipped++;
    else kept[row - skipped] = row;
  }
  return pickRows(rows, kept);
}

/** The batch without the rows that are wrong in themselves, each of which is reported. */
export function validRows(batch: Batch, reading: Reading): Batch {
  const { kind, rows } = batch;
  const doubtful =
    kind === 'candles'
      ? doubtfulCandles(rows as unknown as Candles)
      : doubtfulTicks(rows as unknown as Ticks);
  const dropped = doubtful.filter((row) => {
    const fault = faultOf(batch, row);
    if (fault) reading.report(fault[0], rows.place[row], fault[1]);
    return fault !== undefined;
  });
  return { ...batch, rows: withoutRows(rows, dropped) };
}
