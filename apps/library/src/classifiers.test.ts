import { gaussian, seededRandom } from '@rangecast/kernels';
import { openOnnx } from '@rangecast/onnx/runtime';
import { tableFromArrays, vectorFromArray } from 'apache-arrow';
import { describe, expect, it, vi } from 'vitest';
import {
  applyPca,
  applyScaler,
  classifierToOnnx,
  classify,
  classifyInTfjs,
  classScores,
  decode,
  encode,
  fitClassifier,
  fitPca,
  fitScaler,
  mlpToTfjs,
  searchClassifier,
  stratifiedFolds,
} from './classifiers.ts';

// Plain TensorFlow.js has the same interface as the native package.
vi.mock('@tensorflow/tfjs-node', async () => ({ default: await import('@tensorflow/tfjs') }));

/** Correlated columns in very different units. */
function measurements(count, seed, classes = [-1, 0, 1]) {
  const random = seededRandom(seed);
  const [a, b, c] = [0, 1, 2].map(() => Float32Array.from({ length: count }, () => gaussian(random)));
  const columns = [
    a.map((value) => 500 + 20 * value),
    b.map((value, row) => 1e-5 * (value + a[row])),
    c,
    b.map((value, row) => value - c[row]),
  ];
  const labels = Array.from(a, (value, row) =>
    classes.at(Math.floor(Math.abs(value + b[row] + 0.2 * gaussian(random) + 1)) % classes.length),
  );
  return { data: { columns }, labels };
}

function fitPipeline(kind, params, { data, labels }) {
  const scaler = fitScaler(data);
  const pca = fitPca(applyScaler(scaler, data));
  return {
    scaler,
    pca,
    model: fitClassifier(kind, applyPca(pca, applyScaler(scaler, data), 3), labels, params),
  };
}

const differences = (left, right) =>
  [...left].filter((value, index) => !(Math.abs(value - right[index]) < 1e-4)).length;
const test = measurements(1000, 2).data;
const MLPS = ['tanh', 'logistic', 'relu', 'softmax'].map((activation) => ({
  activation,
  hidden_layer_sizes: [8, 15],
  solver: 'lbfgs',
  max_iter: 40,
}));

describe('exports', () => {
  async function checkOnnx(pipeline, data) {
    const session = await openOnnx(classifierToOnnx(pipeline));
    const { label, probabilities } = await session.run(data);
    await session.close();
    expect(new Set(label).size).toBeGreaterThan(1);
    // Rounding can tip a row that lies on a boundary.
    expect(differences(classify(pipeline, data), label)).toBeLessThanOrEqual(1);
    if (pipeline.model.kind !== 'svm')
      expect(differences(classScores(pipeline, data), probabilities)).toBe(0);
  }

  it.each([
    ['svm', { C: 10, gamma: 10 }],
    ['svm', { C: 500, gamma: 0.1 }],
    ...MLPS.map((params) => ['mlp', params]),
    ...['soft', 'majority', 'weighted'].map((voting) => [
      'forest',
      { voting, n_estimators: 15, min_samples_leaf: 3 },
    ]),
    ['boost', { n_estimators: 10 }],
  ])('classify in onnxruntime as here: %s %j', async (kind, params) => {
    for (const classes of [
      [-1, 0, 1],
      [4, 9],
    ])
      await checkOnnx(fitPipeline(kind, params, measurements(400, 1, classes)), test);
  });

  it('may leave out the scaler or PCA', async () => {
    const { data, labels } = measurements(400, 1);
    const [scaler, pca] = [fitScaler(data), fitPca(data)];
    await checkOnnx({ scaler, model: fitClassifier('svm', applyScaler(scaler, data), labels) }, test);
    await checkOnnx(
      { pca, model: fitClassifier('forest', applyPca(pca, data, 2), labels, { n_estimators: 5 }) },
      test,
    );
    await checkOnnx({ model: fitClassifier('svm', data, labels, { gamma: 0.1 }) }, test);
  });

  it.each(MLPS)('classify in TensorFlow.js as here: $activation', async (params) => {
    const pipeline = fitPipeline('mlp', params, measurements(400, 1));
    expect(
      differences(classify(pipeline, test), await classifyInTfjs(mlpToTfjs(pipeline), test)),
    ).toBeLessThanOrEqual(1);
  });

  it('refuse steps that do not fit together, and other models for TensorFlow.js', () => {
    const { scaler, model } = fitPipeline('svm', {}, measurements(50, 1));
    expect(() => classifierToOnnx({ scaler, model })).toThrow(/do not fit together/);
    expect(() => mlpToTfjs({ model })).toThrow(/Only an MLP/);
  });
});

describe('tables', () => {
  const { data, labels } = measurements(300, 1);
  const [size, rate, tilt, skew] = data.columns;
  const table = tableFromArrays({ size, rate, tilt, skew });

  it('give the same model as arrays, and their columns are found by name after saving', () => {
    const pipeline = decode(encode(fitPipeline('svm', {}, { data: table, labels: vectorFromArray(labels) })));
    const shuffled = tableFromArrays({ skew, note: labels.map(String), tilt, rate, size });
    const plain = { columns: data.columns.map((column) => [...column]) };
    expect(classify(pipeline, shuffled)).toEqual(
      classify(fitPipeline('svm', {}, { data: plain, labels }), data),
    );
    expect(() => classify(pipeline, table.select(['size']))).toThrow(/column named "rate"/);
  });

  it('keep the digits of doubles and large integers', () => {
    const counts = BigInt64Array.of(10n ** 12n, 10n ** 12n + 2n);
    expect([
      ...fitScaler(tableFromArrays({ counts, times: Float64Array.from(counts, Number) })).scale,
    ]).toEqual([1, 1]);
    expect(fitScaler({ columns: [counts] }).mean[0]).toBe(1e12 + 1);
  });

  it('are refused with the column at fault', () => {
    expect(() => fitScaler(tableFromArrays({ size: [1, null] }))).toThrow(/Column "size" holds NaN in row 1/);
    expect(() => fitScaler(tableFromArrays({ note: ['a', 'b'] }))).toThrow(/column "note"/);
    expect(() => fitScaler([[1, 2]])).toThrow(/Arrow table or as \{ columns/);
    expect(() => fitClassifier('svm', table, labels.map(String))).toThrow(/labels/);
  });

  it('can be searched', async () => {
    const scaled = applyScaler(fitScaler(table), table);
    const grid = { gamma: [1000, 1] };
    const { params } = await searchClassifier({
      kind: 'svm',
      data: scaled,
      labels,
      folds: stratifiedFolds(labels, 3),
      grid,
    });
    expect(params.gamma).toBe(1);
  });
});
