import {
  type Data,
  type DataType,
  Float32,
  Float64,
  makeData,
  makeVector,
  RecordBatch,
  Table,
  TimestampMillisecond,
  Utf8,
  vectorFromArray,
} from 'apache-arrow';
import { type Column, type Columns, isText, presentColumns } from '../write/columns.ts';

export { candlesFrom, ticksFrom } from '../read/memory.ts';

function timesOf(time: ArrayLike<number>): Data<DataType> {
  // Filling the halves is many times faster than making a BigInt for each row.
  const words = new Int32Array(2 * time.length);
  for (let row = 0; row < time.length; row++) {
    words[2 * row] = time[row];
    words[2 * row + 1] = Math.floor(time[row] / 2 ** 32);
  }
  return makeData({
    type: new TimestampMillisecond('UTC'),
    length: time.length,
    data: new BigInt64Array(words.buffer),
  });
}

function floatsOf(data: Float64Array | Float32Array, isComplete = false): Data<DataType> {
  let nullBitmap: Uint8Array | undefined;
  let nullCount = 0;
  for (let row = 0; !isComplete && row < data.length; row++) {
    if (!Number.isNaN(data[row])) continue;
    nullBitmap ??= new Uint8Array(8 * Math.ceil(data.length / 64)).fill(255);
    nullBitmap[row >> 3] &= ~(1 << (row & 7));
    nullCount++;
  }
  const type = data instanceof Float32Array ? new Float32() : new Float64();
  return makeData({ type, length: data.length, data, nullBitmap, nullCount });
}

function dataOf(name: string, column: Column, isComplete: boolean): Data<DataType> {
  if (isText(column)) return vectorFromArray(column, new Utf8()).data[0];
  if (name === 'time') return timesOf(column);
  if (column instanceof Float64Array || column instanceof Float32Array) return floatsOf(column, isComplete);
  return ArrayBuffer.isView(column) ? makeVector(column).data[0] : floatsOf(Float64Array.from(column));
}

/**
 * Candles, ticks or any columns as an Arrow table. Typed arrays are shared, and `time` becomes UTC timestamps.
 * NaN is null; the columns in `complete` are not searched for it.
 */
export function toArrow(columns: Columns, complete = new Set<unknown>()): Table {
  const data = presentColumns(columns).map(
    ([name, column]) => [name, dataOf(name, column, complete.has(column))] as const,
  );
  return new Table(new RecordBatch(Object.fromEntries(data)));
}
