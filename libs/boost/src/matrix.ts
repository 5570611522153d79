import { RangecastError } from '@rangecast/errors';

/** Columns of equal length. NaN is a missing value. */
export interface Matrix {
  columns: Float32Array[];
  names?: string[];
}

/** The parts of an Apache Arrow vector that are read. Any copy of the Arrow library fits. */
export interface ArrowColumn extends Iterable<unknown> {
  readonly length: number;
  readonly nullCount: number;
  readonly type: { typeId: number };
  toArray(): unknown;
}

export interface ArrowTable {
  readonly schema: { fields: { name: string }[] };
  getChildAt(index: number): ArrowColumn | null;
}

export type Numbers = ArrayLike<number> | BigInt64Array | BigUint64Array | ArrowColumn;
export type Features = { columns: Numbers[]; names?: string[] } | ArrowTable;

/** Arrow's type ids for Int, Float and Bool. */
const ARROW_NUMBER_TYPES = [2, 3, 6];

export function refuseData(message: string): never {
  throw new RangecastError('invalid_data', message);
}

function fromValues(values: Iterable<unknown>, subject: string): Float32Array {
  return Float32Array.from(values, (value, row) => {
    if (value === null || value === undefined) return NaN;
    if (['number', 'bigint', 'boolean'].includes(typeof value)) return Number(value);
    return refuseData(`Row ${row} of ${subject} is of type ${typeof value}. Convert it to a number.`);
  });
}

/** Converts to float32, with null as NaN. A Float32Array is used as it is. */
export function toFloats(values: Numbers, subject: string): Float32Array {
  if (values instanceof Float32Array) return values;
  if (values instanceof BigInt64Array || values instanceof BigUint64Array || Array.isArray(values))
    return fromValues(values, subject);
  if (ArrayBuffer.isView(values)) return new Float32Array(values as ArrayLike<number>);
  if (typeof values !== 'object' || values === null || !('nullCount' in values))
    refuseData(`Expected ${subject} to be an array, a typed array or an Arrow vector.`);
  if (!ARROW_NUMBER_TYPES.includes(values.type.typeId))
    refuseData(
      `The Arrow type of ${subject} is not an integer, a float or a boolean. Convert it or leave it out.`,
    );
  const stored = values.nullCount === 0 && values.toArray();
  // Half-precision floats are stored as Uint16, and only iteration decodes them.
  return stored && !(stored instanceof Uint16Array)
    ? toFloats(stored as Numbers, subject)
    : fromValues(values, subject);
}

export function describeColumn(names: string[] | undefined, index: number): string {
  return `column ${names ? JSON.stringify(names[index]) : index}`;
}

/** The columns as given, before any is converted. */
function listColumns(data: Features): { columns: Numbers[]; names?: string[] } {
  if (typeof data === 'object' && data !== null && 'schema' in data) {
    const names = data.schema.fields.map(({ name }) => name);
    return { names, columns: names.map((_, index) => data.getChildAt(index) as ArrowColumn) };
  }
  if (!Array.isArray(data?.columns))
    refuseData('Expected the features as an Arrow table or as { columns, names }.');
  if (data.names && data.names.length !== data.columns.length)
    refuseData(
      `There are ${data.names.length} names for ${data.columns.length} columns. Give one name a column.`,
    );
  return data;
}

export function toMatrix(data: Features): Matrix {
  const { columns: given, names } = listColumns(data);
  if (given.length === 0) refuseData('The features have no columns. Give at least one.');
  const columns = given.map((column, index) => toFloats(column, describeColumn(names, index)));
  const uneven = columns.findIndex(({ length }) => length !== columns[0].length);
  if (uneven >= 0)
    refuseData(
      `The columns differ in length: ${describeColumn(names, uneven)} has ${columns[uneven].length} rows, and the first has ${columns[0].length}.`,
    );
  return { columns, names };
}

/** The columns that a model was trained on: by name if both sides have names, otherwise by position. */
export function matchFeatures(data: Features, count: number, wanted: string[] | undefined): Matrix {
  const { columns, names } = listColumns(data);
  if (!wanted || !names) {
    if (columns.length === count) return toMatrix({ columns, names });
    throw new RangecastError(
      'feature_mismatch',
      `The model takes ${count} features, but the data has ${columns.length}.`,
    );
  }
  const byName = new Map(names.map((name, index) => [name, columns[index]]));
  const absent = wanted.find((name) => !byName.has(name));
  if (absent !== undefined)
    throw new RangecastError(
      'feature_mismatch',
      `The model needs a column named ${JSON.stringify(absent)}, which the data lacks.`,
    );
  return toMatrix({ columns: wanted.map((name) => byName.get(name) as Numbers), names: wanted });
}
