import { type Numbers, refuseData, toFloats } from './matrix.ts';
import type { Settings } from './settings.ts';

/** What a set of rows should predict. */
export interface Target {
  labels: Float32Array;
  weights?: Float32Array;
  /** Laid out as [row][output]. */
  baseMargin?: Float32Array;
}

const MOST_CLASSES = 1000;
/** Sums of gradients are held in float32, so labels must leave them room. */
const LARGEST = 1e15;

function read(
  values: Numbers,
  subject: string,
  length: number,
  lowest: number,
  highest: number,
): Float32Array {
  const floats = toFloats(values, subject);
  if (floats.length !== length)
    refuseData(`Expected ${length} values in ${subject}, but found ${floats.length}.`);
  for (let row = 0; row < length; row++)
    if (!(floats[row] >= lowest && floats[row] <= highest))
      refuseData(
        `Row ${row} of ${subject} is ${floats[row]}. Expected a number from ${lowest.toPrecision()} to ${highest.toPrecision()}: correct or drop the row.`,
      );
  return floats;
}

export function readLabels(
  values: Numbers,
  subject: string,
  rows: number,
  { objective, num_class }: Settings,
): Float32Array {
  if (objective === 'binary:logistic') return read(values, subject, rows, 0, 1);
  if (objective !== 'multi:softprob') return read(values, subject, rows, -LARGEST, LARGEST);
  const labels = read(values, subject, rows, 0, (num_class ?? MOST_CLASSES) - 1);
  const row = labels.findIndex((label) => !Number.isInteger(label));
  if (row >= 0)
    refuseData(`Row ${row} of ${subject} is ${labels[row]}. Number the classes 0, 1, 2 and so on.`);
  return labels;
}

export function readWeights(
  values: Numbers | undefined,
  subject: string,
  rows: number,
): Float32Array | undefined {
  const weights = values && read(values, subject, rows, 0, LARGEST);
  if (weights?.every((weight) => weight === 0))
    refuseData(`All of ${subject} are 0. Give some row a weight.`);
  return weights;
}

export function readBaseMargin(
  values: Numbers | undefined,
  subject: string,
  length: number,
): Float32Array | undefined {
  return values && read(values, subject, length, -LARGEST, LARGEST);
}

export function countOutputs(labels: Float32Array, { objective, num_class }: Settings): number {
  if (objective !== 'multi:softprob') return 1;
  return num_class ?? labels.reduce((highest, label) => Math.max(highest, label), 1) + 1;
}
