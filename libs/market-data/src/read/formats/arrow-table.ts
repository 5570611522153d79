// Only types come from apache-arrow here: a user's table may be of another copy or version of it.

import { TimeForm } from '@rangecast/kernels/csv';
import type { Data, DataType, Table as ArrowTable, Timestamp, Vector } from 'apache-arrow';
import { joinColumn } from '../../series.ts';
import type { Table } from '../table.ts';

/** https://github.com/apache/arrow/blob/main/format/Schema.fbs */
const TYPE = { int: 2, float: 3, decimal: 7, date: 8, timestamp: 10 };
const UNITS_PER_SECOND = [1, 1e3, 1e6, 1e9];

export function isArrowTable(value: object): value is ArrowTable {
  const { schema, getChildAt } = value as Partial<ArrowTable>;
  return Array.isArray(schema?.fields) && typeof getChildAt === 'function';
}

function timestampsOf({ values, length, type }: Data<Timestamp>): Float64Array {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * length);
  const perMs = UNITS_PER_SECOND[type.unit] / 1000;
  const times = new Float64Array(length);
  for (let row = 0; row < length; row++) {
    const count = words[2 * row + 1] * 2 ** 32 + (words[2 * row] >>> 0);
    // A double holds nanoseconds only to the nearest few hundred.
    times[row] = perMs === 1 ? count : Math.floor(Math.round((count / perMs) * 1000) / 1000);
  }
  return times;
}

/** A numeric or time column as doubles, with NaN for null. Doubles in one chunk are not copied. */
export function numbersOf(vector: Vector<DataType>): Float64Array | undefined {
  const { typeId, scale = 0 } = vector.type as { typeId: number; scale?: number };
  if (!Object.values(TYPE).includes(typeId)) return undefined;
  if (vector.nullCount === 0 && typeId === TYPE.timestamp)
    return joinColumn((vector.data as Data<Timestamp>[]).map(timestampsOf));
  if (vector.nullCount === 0 && vector.data[0]?.values instanceof Float64Array)
    return vector.toArray() as Float64Array;
  return Float64Array.from(vector as Iterable<number | bigint | null>, (value) =>
    value === null ? NaN : Number(typeId === TYPE.decimal ? `${value}e-${scale}` : value),
  );
}

export function tableOfArrow(arrow: ArrowTable): Table {
  const vectors = arrow.schema.fields.map((_, column) => arrow.getChildAt(column) as Vector<DataType>);
  const numbers = vectors.map(numbersOf);
  return {
    names: arrow.schema.fields.map(({ name }) => name),
    rowCount: arrow.numRows,
    row: (index) => vectors.map((vector, column): unknown => numbers[column]?.[index] ?? vector.get(index)),
    numbers: (column) => numbers[column],
    timeForm(column) {
      const { typeId, timezone } = vectors[column].type as { typeId: number; timezone?: string };
      if (typeId !== TYPE.timestamp && typeId !== TYPE.date) return undefined;
      return timezone ? TimeForm.instant : TimeForm.clock;
    },
  };
}
