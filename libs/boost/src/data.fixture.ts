import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gaussian, seededRandom } from '@rangecast/kernels';
import { runPeer, scratchFolder } from '@rangecast/testing';
import { expect } from 'vitest';
import type { Matrix } from './matrix.ts';

export interface Shape {
  rows?: number;
  features?: number;
  /** Distinct values a feature; continuous if absent. */
  levels?: number;
  missing?: number;
  /** The share of values that are 0. */
  zeros?: number;
}

/** Rows with a nonlinear signal and noise, with labels for each kind of objective. */
export function makeData(
  seed: number,
  { rows = 400, features = 6, levels, missing = 0, zeros = 0 }: Shape = {},
) {
  const random = seededRandom(seed);
  const draw = () => (levels ? Math.floor(random() * levels) / levels : random()) * 2 - 1;
  const columns = Array.from({ length: features }, () =>
    Float32Array.from({ length: rows }, () => (random() < missing ? NaN : random() < zeros ? 0 : draw())),
  );
  const at = (feature, row) => {
    const value = columns[feature % features][row];
    return Number.isNaN(value) ? 0.7 - (feature % 2) * 1.5 : value;
  };
  const labels = Float32Array.from(
    { length: rows },
    (_, row) =>
      2 * at(0, row) + at(1, row) * at(2, row) + Math.sin(3 * at(features - 1, row)) + 0.3 * gaussian(random),
  );
  return {
    matrix: { columns } as Matrix,
    labels,
    binary: labels.map((label) => Number(label > 0.3)),
    classes: labels.map((label) => Number(label > -1) + Number(label > 0.5)),
    weights: labels.map(() => 0.2 + 3 * random()),
  };
}

export function rowOf({ columns }: Matrix, row: number) {
  return Float32Array.from(columns, (column) => column[row]);
}

export function sliceRows({ columns, names }: Matrix, start: number, end?: number): Matrix {
  return { names, columns: columns.map((column) => column.subarray(start, end)) };
}

/** The largest difference, as a share of the largest expected value. */
export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-5) {
  expect(actual.length).toBe(expected.length);
  let error = 0;
  let largest = 0;
  for (let at = 0; at < expected.length; at++) {
    error = Math.max(error, Math.abs(actual[at] - expected[at]));
    largest = Math.max(largest, Math.abs(expected[at]));
  }
  expect(error).toBeLessThanOrEqual(tolerance * largest);
}

export function rmse(predictions: ArrayLike<number>, labels: Float32Array) {
  return Math.sqrt(
    labels.reduce((sum, label, row) => sum + (label - predictions[row]) ** 2, 0) / labels.length,
  );
}

function saved({ columns }: Matrix) {
  const features = join(scratchFolder(), 'features.f32');
  writeFileSync(features, Buffer.concat(columns.map((column) => new Uint8Array(column.slice().buffer))));
  return { features, rows: columns[0].length };
}

/** Runs cases in native XGBoost: see tools/bench/peers/xgboost_reference.py. */
export function askXgboost(
  cases,
  python?: string,
): { predictions: number[]; model: string; contributions: number[]; gain: Record<string, number> }[] {
  const request = cases.map(({ matrix, test, labels, weights, base_margin, ...rest }) => ({
    ...rest,
    ...saved(matrix),
    test: test && saved(test),
    labels: labels && [...labels],
    weights: weights && [...weights],
    base_margin: base_margin && [...base_margin],
  }));
  return runPeer('xgboost_reference.py', request, python);
}
