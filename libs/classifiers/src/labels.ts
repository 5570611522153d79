import { RangecastError } from '@rangecast/errors';
import { checkDataset, type Dataset } from './dataset.ts';

/** One integer a row. */
export type Labels = ArrayLike<number>;

export interface LabelledData {
  data: Dataset;
  labels: Labels;
}

export interface Targets {
  /** The distinct labels, in rising order. */
  classes: number[];
  /** Each row's position in `classes`. */
  codes: Uint8Array;
}

const MAX_CLASSES = 256;

export function checkLabelledData({ data, labels }: LabelledData): void {
  const rowCount = checkDataset(data);
  if (labels.length !== rowCount)
    throw new RangecastError(
      'invalid_data',
      `There are ${labels.length} labels for ${rowCount} rows. Pass one a row.`,
    );
  for (let row = 0; row < rowCount; row++)
    if (typeof labels[row] !== 'number' || labels[row] !== (labels[row] | 0))
      throw new RangecastError(
        'invalid_data',
        `The label of row ${row} is ${labels[row]}; labels must be 32-bit integers. Number the classes first.`,
      );
}

/** Checks rows for training, and numbers their classes. */
export function targetsOf({ data, labels }: LabelledData): Targets {
  checkLabelledData({ data, labels });
  const rowCount = labels.length;
  const distinct = new Set(new Int32Array(labels));
  const classes = [...distinct].sort((left, right) => left - right);
  if (classes.length < 2)
    throw new RangecastError(
      'insufficient_data',
      `${rowCount === 0 ? 'There are no rows' : `Every label is ${classes[0]}`}; a classifier needs rows of at least two classes.`,
    );
  if (classes.length > MAX_CLASSES)
    throw new RangecastError(
      'limit_exceeded',
      `The labels hold ${classes.length} classes, and the limit is ${MAX_CLASSES}. Check that they are classes and not measurements.`,
    );
  const codeOf = new Map(classes.map((label, code) => [label, code]));
  const codes = new Uint8Array(rowCount);
  for (let row = 0; row < rowCount; row++) codes[row] = codeOf.get(labels[row])!;
  return { classes, codes };
}

/** The class with the highest score in each row of `scores` ([row][class]). The first maximum wins. */
export function bestClasses(scores: Float32Array, classes: number[]): Int32Array {
  const labels = new Int32Array(scores.length / classes.length);
  for (let row = 0, first = 0; row < labels.length; row++, first += classes.length) {
    let best = 0;
    for (let code = 1; code < classes.length; code++)
      if (scores[first + code] > scores[first + best]) best = code;
    labels[row] = classes[best];
  }
  return labels;
}
