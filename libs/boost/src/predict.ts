import { RangecastError } from '@rangecast/errors';
import { type Kernel, withKernel } from '@rangecast/kernels';
import { BLOCK_ROWS, type TreesExports } from '@rangecast/kernels/trees';
import { loadRows, loadTrees } from './load-trees.ts';
import { type Features, matchFeatures } from './matrix.ts';
import { baseMargin, type Model } from './model.ts';

/** Copied into the kernel at a time: few enough to stay in cache. */
const BATCH_VALUES = 65_536;

export interface PredictOptions {
  /** Return the sums of the trees, before the sigmoid or softmax of a classifier. */
  output_margin?: boolean;
}

/** Turns margins, laid out as [row][output], into predictions, in place. */
function applyLink({ objective, outputs }: Model, margins: Float32Array): Float32Array {
  if (objective === 'binary:logistic')
    for (let row = 0; row < margins.length; row++) margins[row] = 1 / (1 + Math.exp(-margins[row]));
  if (objective === 'multi:softprob')
    for (let start = 0, end = outputs; start < margins.length; start = end, end += outputs) {
      let largest = -Infinity;
      let total = 0;
      for (let at = start; at < end; at++) largest = Math.max(largest, margins[at]);
      for (let at = start; at < end; at++) total += margins[at] = Math.exp(margins[at] - largest);
      for (let at = start; at < end; at++) margins[at] /= total;
    }
  return margins;
}

/** One row is walked here, since copying the trees into a kernel would take longer. Sums are the kernel's. */
function rowMargins(model: Model, row: Float32Array): Float32Array {
  const { offsets, left, feature, value, default_left } = model.trees;
  const margins = new Float32Array(model.outputs).fill(baseMargin(model));
  for (let tree = 0; tree < offsets.length - 1; tree++) {
    const root = offsets[tree];
    let node = root;
    while (left[node] >= 0) {
      const x = row[feature[node]];
      node = root + left[node] + (Number.isNaN(x) ? 1 - default_left[node] : Number(x >= value[node]));
    }
    margins[tree % model.outputs] += value[node];
  }
  return margins;
}

/** Every output for one row, whose values are in the model's order of features. */
export function predictRowOutputs(
  model: Model,
  row: ArrayLike<number>,
  options: PredictOptions = {},
): Float32Array {
  if (row.length !== model.num_feature)
    throw new RangecastError(
      'feature_mismatch',
      `The model takes ${model.num_feature} features, but the row has ${row.length}.`,
    );
  const margins = rowMargins(
    model,
    row instanceof Float32Array ? row : Float32Array.from(row, (value) => value ?? NaN),
  );
  return options.output_margin ? margins : applyLink(model, margins);
}

/** The prediction for one row, from a model with one output. */
export function predictRow(model: Model, row: ArrayLike<number>, options?: PredictOptions): number {
  if (model.outputs > 1)
    throw new RangecastError(
      'invalid_input',
      `The model has ${model.outputs} outputs. Use predictRowOutputs.`,
    );
  return predictRowOutputs(model, row, options)[0];
}

/** A prediction for each row; under `multi:softprob`, probabilities laid out as [row][class]. */
export function predict(model: Model, data: Features, options: PredictOptions = {}): Float32Array {
  const { columns } = matchFeatures(data, model.num_feature, model.feature_names);
  const { outputs } = model;
  const allRows = columns[0].length;
  const margins = new Float32Array(allRows * outputs);
  withKernel('trees', (kernel: Kernel<TreesExports>) => {
    loadTrees(kernel, model.trees);
    kernel.exports.startPredicting(columns.length, outputs, allRows);
    const batchRows = BLOCK_ROWS * Math.ceil(BATCH_VALUES / BLOCK_ROWS / columns.length);
    const address = kernel.allocate(batchRows * columns.length * 4);
    const results = kernel.allocate(margins.byteLength);
    for (let start = 0; start < allRows; start += batchRows) {
      const rows = Math.min(batchRows, allRows - start);
      loadRows(kernel, columns, { address, start, rows });
      kernel.exports.predictRows(address, rows, baseMargin(model), results + start * outputs * 4);
    }
    margins.set(kernel.view(Float32Array, results, margins.length));
  });
  return options.output_margin ? margins : applyLink(model, margins);
}
