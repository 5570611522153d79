import { RangecastError } from '@rangecast/errors';
import { type Kernel, withKernel } from '@rangecast/kernels';
import { BLOCK_ROWS, type TreesExports } from '@rangecast/kernels/trees';
import { loadRows, loadTrees } from './load-trees.ts';
import { type Features, matchFeatures } from './matrix.ts';
import { baseMargin, type Model, treeCount } from './model.ts';

const LANES = 4;

/** Gauss-Legendre points on (0, 1) and their weights, alternating in vectors of four. */
function quadratureRule(points: number): Float32Array {
  const rule = new Float32Array(2 * points);
  for (let point = 0; point < points; point++) {
    let x = Math.cos((Math.PI * (point + 0.75)) / (points + 0.5));
    let slope = 0;
    // Newton's method on the Legendre polynomial.
    for (let step = 0; step < 6; step++) {
      let [lower, value] = [1, x];
      for (let degree = 2; degree <= points; degree++)
        [lower, value] = [value, ((2 * degree - 1) * x * value - (degree - 1) * lower) / degree];
      slope = (points * (x * value - lower)) / (x * x - 1);
      x -= value / slope;
    }
    const at = 2 * point - (point % LANES);
    rule[at] = (1 + x) / 2;
    rule[at + LANES] = 1 / ((1 - x * x) * slope * slope);
  }
  return rule;
}

/**
 * Exact TreeSHAP values, as XGBoost's `pred_contribs`: for each row and output, one value a feature and then
 * the bias. They sum to the margin.
 */
export function contributions(model: Model, data: Features): Float32Array {
  const { num_feature: features, outputs, trees } = model;
  const { columns } = matchFeatures(data, features, model.feature_names);
  const width = outputs * (features + 1);
  const all = new Float32Array(columns[0].length * width);
  withKernel('trees', (kernel: Kernel<TreesExports>) => {
    const { exports } = kernel;
    loadTrees(kernel, trees);
    // n points integrate a polynomial of degree 2n - 1.
    const vectors = Math.ceil(exports.startExplaining() / (2 * LANES));
    const rule = kernel.copyIn(quadratureRule(vectors * LANES));
    const biases = new Float64Array(outputs).fill(baseMargin(model));
    for (let tree = 0; tree < treeCount(trees); tree++) biases[tree % outputs] += exports.expectedValue(tree);
    if (!biases.every(Number.isFinite))
      throw new RangecastError(
        'unsupported_model',
        'The model has a tree with no sum_hessian, which TreeSHAP needs.',
      );

    const address = kernel.allocate(BLOCK_ROWS * features * 4);
    const results = kernel.allocate(BLOCK_ROWS * width * 4);
    for (let start = 0; start < columns[0].length; start += BLOCK_ROWS) {
      const rows = Math.min(BLOCK_ROWS, columns[0].length - start);
      loadRows(kernel, columns, { address, start, rows });
      exports.explain(address, rows, features, outputs, rule, vectors, results);
      all.set(kernel.view(Float32Array, results, rows * width), start * width);
    }
    for (let at = features, index = 0; at < all.length; at += features + 1)
      all[at] = biases[index++ % outputs];
  });
  return all;
}
