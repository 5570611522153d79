import { RangecastError } from '@rangecast/errors';

export type Column = Float32Array | Float64Array;

/** A table of numbers, one array a feature. */
export interface Dataset {
  columns: Column[];
  /** Used only in messages. */
  names?: string[];
}

/** Beyond this, squares overflow the kernels' 32-bit floats. */
const LARGEST_VALUE = 1e18;

/** Returns the number of rows, once the columns are known to be of one length and to hold only numbers. */
export function checkDataset({ columns, names }: Dataset, expectedColumns?: number): number {
  if (expectedColumns !== undefined && columns.length !== expectedColumns)
    throw new RangecastError(
      'feature_mismatch',
      `The data has ${columns.length} columns, but the fit had ${expectedColumns}. Pass the same columns in the same order.`,
    );
  if (columns.length === 0)
    throw new RangecastError('invalid_data', 'The data has no columns. Pass at least one.');
  const rowCount = columns[0].length;
  columns.forEach((column, index) => {
    const name = names ? JSON.stringify(names[index]) : index;
    if (column.length !== rowCount)
      throw new RangecastError(
        'invalid_data',
        `Column ${name} has ${column.length} rows, but the first has ${rowCount}. Pass columns of one length.`,
      );
    for (let row = 0; row < rowCount; row++)
      if (!(Math.abs(column[row]) <= LARGEST_VALUE))
        throw new RangecastError(
          'invalid_data',
          `Column ${name} holds ${column[row]} in row ${row}; values must be finite and within ±1e18. Drop or fill that row.`,
        );
  });
  return rowCount;
}

export function requireRows(rowCount: number, least: number, step: string): void {
  if (rowCount < least)
    throw new RangecastError(
      'insufficient_data',
      `The data has ${rowCount} rows, and ${step} needs at least ${least}.`,
    );
}

export function takeRows({ columns }: Dataset, rows: ArrayLike<number>): { columns: Float64Array[] } {
  return {
    columns: columns.map((column) => {
      const taken = new Float64Array(rows.length);
      for (let position = 0; position < rows.length; position++) taken[position] = column[rows[position]];
      return taken;
    }),
  };
}

export function mean(column: Column): number {
  let sum = 0;
  for (let row = 0; row < column.length; row++) sum += column[row];
  return sum / column.length;
}

/** Σ (left - leftCentre) × (right - rightCentre). */
export function centredProduct(
  left: Column,
  leftCentre: number,
  right = left,
  rightCentre = leftCentre,
): number {
  let sum = 0;
  for (let row = 0; row < left.length; row++) sum += (left[row] - leftCentre) * (right[row] - rightCentre);
  return sum;
}

/** Fills `target` as [row][feature], and returns it. */
export function writeRowMajor({ columns }: Dataset, target: Float32Array): Float32Array {
  columns.forEach((column, feature) => {
    for (let row = 0; row < column.length; row++) target[row * columns.length + feature] = column[row];
  });
  return target;
}
