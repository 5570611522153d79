import { RangecastError } from '@rangecast/errors';

/** One integer a row. */
export type Labels = ArrayLike<number>;

export interface Targets {
  /** The distinct labels, in rising order. */
  classes: number[];
  /** Each row's position in `classes`. */
  codes: Uint8Array;
}

const MAX_CLASSES = 256;

export function encodeLabels(labels: Labels, rowCount: number): Targets {
  if (labels.length !== rowCount)
    throw new RangecastError(
      'invalid_data',
      `There are ${labels.length} labels for ${rowCount} rows. Pass one a row.`,
    );
  const distinct = new Set<number>();
  for (let row = 0; row < rowCount; row++) {
    if (labels[row] !== (labels[row] | 0))
      throw new RangecastError(
        'invalid_data',
        `The label of row ${row} is ${labels[row]}; labels must be 32-bit integers. Number the classes first.`,
      );
    distinct.add(labels[row]);
  }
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
