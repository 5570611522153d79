// The slow and obvious versions that the kernels are checked against.

import type { Matrix } from './matrix.ts';
import { baseMargin, type Model } from './model.ts';

const sum = (rows: number[], values: ArrayLike<number>) =>
  rows.reduce((total, row) => total + values[row], 0);

function quantileOf(rows: number[], residuals: number[], quantile: number, weights?: Float32Array) {
  const sorted = rows.toSorted((a, b) => residuals[a] - residuals[b]);
  if (weights) {
    let wanted = quantile * sum(rows, weights);
    return residuals[sorted.find((row) => (wanted -= weights[row]) <= 0)];
  }
  const rank = Math.min(Math.max(quantile * (rows.length + 1) - 1, 0), rows.length - 1);
  const [low, high] = [Math.floor(rank), Math.ceil(rank)].map((at) => residuals[sorted[at]]);
  return low + (rank % 1) * (high - low);
}

/**
 * Replays a model that was trained without sampling. At each node it tries every split in double precision,
 * and reports the best gain, the chosen split's gain, and what the node's cover and leaf value should be.
 */
export function auditNodes(
  model: Model,
  { columns }: Matrix,
  labels: Float32Array,
  params,
  weights?: Float32Array,
) {
  const { reg_lambda = 1, reg_alpha = 0, min_child_weight = 1, learning_rate = 0.3 } = params;
  const { offsets, left, feature, value, default_left } = model.trees;
  const quantile = model.objective === 'reg:absoluteerror' ? 0.5 : model.quantile_alpha;
  const margins = new Float32Array(labels.length).fill(baseMargin(model));
  const shrunk = (gradient: number) => Math.sign(gradient) * Math.max(Math.abs(gradient) - reg_alpha, 0);
  const score = (gradient: number, hessian: number) => shrunk(gradient) ** 2 / (hessian + reg_lambda);
  const audits = [];

  for (const root of offsets.subarray(0, -1)) {
    const residuals = Array.from(labels, (label, row) => label - margins[row]);
    const slopes = residuals.map((residual, row) => {
      const probability = 1 / (1 + Math.exp(-margins[row]));
      if (model.objective === 'binary:logistic')
        return [probability - labels[row], probability * (1 - probability)];
      if (model.objective === 'reg:absoluteerror') return [-Math.sign(residual), 1];
      return [quantile ? Number(residual <= 0) - quantile : -residual, 1];
    });
    const [gradients, hessians] = [0, 1].map((part) =>
      slopes.map((pair, row) => pair[part] * (weights?.[row] ?? 1)),
    );

    const visit = (node: number, rows: number[], depth: number) => {
      const [gradient, cover] = [sum(rows, gradients), sum(rows, hessians)];
      const gainOf = (leftGradient: number, leftCover: number) =>
        Math.min(leftCover, cover - leftCover) < Math.max(min_child_weight - 1e-9, 1e-9)
          ? -Infinity
          : score(leftGradient, leftCover) +
            score(gradient - leftGradient, cover - leftCover) -
            score(gradient, cover);
      let bestGain = 0;
      for (const column of columns) {
        const missing = rows.filter((row) => Number.isNaN(column[row]));
        const present = rows
          .filter((row) => !Number.isNaN(column[row]))
          .sort((a, b) => column[a] - column[b]);
        for (const start of [[], missing]) {
          let [leftGradient, leftCover] = [sum(start, gradients), sum(start, hessians)];
          present.forEach((row, rank) => {
            leftGradient += gradients[row];
            leftCover += hessians[row];
            if (column[row] !== column[present[rank + 1]])
              bestGain = Math.max(bestGain, gainOf(leftGradient, leftCover));
          });
        }
      }
      if (left[node] < 0) {
        const weight = quantile
          ? quantileOf(rows, residuals, Math.fround(quantile), weights)
          : -shrunk(gradient) / (cover + reg_lambda);
        audits.push({ node, depth, cover, bestGain, leaf: weight * learning_rate });
        for (const row of rows) margins[row] += value[node];
        return;
      }
      const column = columns[feature[node]];
      const goesLeft = (row: number) =>
        Number.isNaN(column[row]) ? default_left[node] === 1 : column[row] < value[node];
      const lefts = rows.filter(goesLeft);
      audits.push({
        node,
        depth,
        cover,
        bestGain,
        gain: gainOf(sum(lefts, gradients), sum(lefts, hessians)),
      });
      visit(root + left[node], lefts, depth + 1);
      visit(
        root + left[node] + 1,
        rows.filter((row) => !goesLeft(row)),
        depth + 1,
      );
    };
    visit(root, Array.from(labels.keys()), 0);
  }
  return audits;
}

/** Each output's expected margin when only the features in the bit set `known` are known. */
function expectedMargins(model: Model, row: Float32Array, known: number): number[] {
  const { offsets, left, feature, value, default_left, cover } = model.trees;
  const margins = new Array(model.outputs).fill(baseMargin(model));
  offsets.subarray(0, -1).forEach((root, tree) => {
    const expected = (node: number): number => {
      if (left[node] < 0) return value[node];
      const child = root + left[node];
      const x = row[feature[node]];
      if (known & (1 << feature[node]))
        return expected(child + (Number.isNaN(x) ? 1 - default_left[node] : Number(x >= value[node])));
      return (expected(child) * cover[child] + expected(child + 1) * cover[child + 1]) / cover[node];
    };
    margins[tree % model.outputs] += expected(root);
  });
  return margins;
}

export function naiveMargins(model: Model, row: Float32Array): number[] {
  return expectedMargins(model, row, -1);
}

/** Shapley values by their definition, over every subset of the features. */
export function naiveContributions(model: Model, row: Float32Array): number[] {
  const features = row.length;
  const worth = Array.from({ length: 1 << features }, (_, known) => expectedMargins(model, row, known));
  const factorial = (n: number) => (n < 2 ? 1 : n * factorial(n - 1));
  return worth[0].flatMap((bias, output) => [
    ...Array.from(row, (_, feature) =>
      worth.reduce((total, without, known) => {
        if (known & (1 << feature)) return total;
        const size = known.toString(2).replaceAll('0', '').length;
        const share = (factorial(size) * factorial(features - size - 1)) / factorial(features);
        return total + share * (worth[known | (1 << feature)][output] - without[output]);
      }, 0),
    ),
    bias,
  ]);
}
