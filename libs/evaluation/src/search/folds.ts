import { RangecastError } from '@rangecast/errors';

/** Row numbers, rising. */
export interface Fold {
  train: Int32Array;
  validation: Int32Array;
}

const rowRange = (start: number, end: number): Int32Array =>
  new Int32Array(end - start).map((_, offset) => start + offset);

function checkCount(name: string, value: number, least: number): void {
  if (!Number.isInteger(value) || value < least)
    throw new RangecastError(
      'invalid_input',
      `Invalid ${name} ${value}: expected a whole number of at least ${least}.`,
    );
}

/** scikit-learn's StratifiedKFold, unshuffled: each class fills the folds in consecutive blocks. */
export function stratifiedFolds(labels: ArrayLike<number>, foldCount = 5): Fold[] {
  checkCount('fold count', foldCount, 2);
  const rowsOfClass = new Map<number, number[]>();
  for (let row = 0; row < labels.length; row++) {
    if (!rowsOfClass.has(labels[row])) rowsOfClass.set(labels[row], []);
    rowsOfClass.get(labels[row])!.push(row);
  }
  if ([...rowsOfClass.values()].every((rows) => rows.length < foldCount))
    throw new RangecastError(
      'insufficient_data',
      `No class has the ${foldCount} rows that ${foldCount} folds need. Use more rows or fewer folds.`,
    );
  // Dealing the rows out class by class, like cards, gives each fold its quota of each class.
  const foldOfRow = new Int32Array(labels.length);
  let dealt = 0;
  for (const rows of rowsOfClass.values()) {
    const folds = Int32Array.from(rows, () => dealt++ % foldCount).sort();
    rows.forEach((row, position) => (foldOfRow[row] = folds[position]));
  }
  const all = rowRange(0, labels.length);
  return Array.from({ length: foldCount }, (_, fold) => ({
    train: all.filter((row) => foldOfRow[row] !== fold),
    validation: all.filter((row) => foldOfRow[row] === fold),
  }));
}

/**
 * scikit-learn's TimeSeriesSplit, for rows in time order: each fold validates on one of the last `foldCount`
 * equal blocks, and trains on everything that ends `gap` rows before it.
 */
export function forwardFolds(rowCount: number, foldCount = 5, gap = 0): Fold[] {
  checkCount('fold count', foldCount, 1);
  checkCount('gap', gap, 0);
  const blockRows = Math.floor(rowCount / (foldCount + 1));
  const firstStart = rowCount - foldCount * blockRows;
  if (blockRows === 0 || firstStart <= gap)
    throw new RangecastError(
      'insufficient_data',
      `${rowCount} rows are too few for ${foldCount} forward folds with a gap of ${gap}. Use at least ${(foldCount + 1) * (gap + 1)}.`,
    );
  return Array.from({ length: foldCount }, (_, fold) => {
    const start = firstStart + fold * blockRows;
    return { train: rowRange(0, start - gap), validation: rowRange(start, start + blockRows) };
  });
}

/**
 * Picks `wanted` of `rowCount` rows as evenly spaced runs, the last of which ends at the last row. Unlike
 * thinning, this keeps each row's neighbours, on which the best smoothness of a model depends.
 */
export function contiguousStretches(rowCount: number, wanted: number, stretchCount = 8): Int32Array {
  if (wanted >= rowCount) return rowRange(0, rowCount);
  return new Int32Array(wanted).map((_, position) => {
    const stretch = Math.ceil(((position + 1) * stretchCount) / wanted);
    return position + Math.floor(((rowCount - wanted) * stretch) / stretchCount);
  });
}
