import { blankCandles, blankTicks, type Candles, compact, type Kind, type Ticks } from '../series.ts';
import { tableOfValue } from './formats/values.ts';
import { expectKind } from './read-files.ts';
import { Reading, type ReadOptions } from './reading.ts';
import { readTable } from './table.ts';
import { tidy, withoutPlaces } from './tidy.ts';
import { validRows } from './validate.ts';

function seriesFrom<Series>(
  kind: Kind,
  value: unknown,
  name: string,
  options: ReadOptions,
): Series | undefined {
  const reading = new Reading(options, 'memory');
  const table = tableOfValue(value, name);
  if (table.rowCount === 0) return undefined;
  const batch = readTable(table, name, reading.begin(name, 'row') + 1, reading);
  expectKind(kind, batch, name);
  // Tidying fills in quotes, and these columns may be the caller's.
  if (kind === 'ticks') for (const side of ['bid', 'ask']) batch.rows[side] = batch.rows[side]!.slice();
  return withoutPlaces(compact(tidy(validRows(batch, reading), reading)));
}

/**
 * Checked candles, oldest first, from an array of objects or of kline arrays, an object of columns or an Arrow
 * table. The rules are those for files. Columns of doubles that need no change are shared, not copied.
 */
export function candlesFrom(value: unknown, name = 'candles', options: ReadOptions = {}): Candles {
  return seriesFrom<Candles>('candles', value, name, options) ?? blankCandles(0);
}

export function ticksFrom(value: unknown, name = 'ticks', options: ReadOptions = {}): Ticks {
  return seriesFrom<Ticks>('ticks', value, name, options) ?? blankTicks(0);
}
