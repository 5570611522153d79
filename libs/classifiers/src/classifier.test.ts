import { describe, expect, it } from 'vitest';
import {
  applyPca,
  applyScaler,
  classify,
  decode,
  encode,
  fitClassifier,
  fitPca,
  fitScaler,
  takeRows,
} from './index.ts';
import { CLASSIFIER_KINDS } from './params/index.ts';
import { agreement, spiral } from './rows.fixture.ts';

const { data, labels } = spiral(600);
const test = spiral(600, { seed: 2 });
const failure = (code, pattern) => expect.objectContaining({ code, message: expect.stringMatching(pattern) });

describe.each(CLASSIFIER_KINDS)('%s', (kind) => {
  const model = fitClassifier(kind, data, labels);

  it('learns, and gives the same model again', () => {
    expect(agreement(classify(model, test.data), test.labels)).toBeGreaterThan(0.72);
    expect(Buffer.compare(encode(fitClassifier(kind, data, labels)), encode(model))).toBe(0);
  });

  it('survives encoding and a trip between threads', () => {
    expect(classify(decode(encode(model)), test.data)).toEqual(classify(structuredClone(model), test.data));
  });

  it('classifies a row alone as it does in a batch', () => {
    const alone = [0, 1, 2, 3, 4, 5, 6, 7].map((row) => classify(model, takeRows(test.data, [row]))[0]);
    expect(alone).toEqual([...classify(model, test.data).subarray(0, 8)]);
    expect(classify(model, takeRows(test.data, []))).toHaveLength(0);
  });

  it('fits two rows, and constant columns', () => {
    const fit = (values, classes) =>
      classify(fitClassifier(kind, { columns: [values] }, classes), { columns: [values] });
    expect([...fit(Float32Array.of(0, 1), [5, 9])].every((label) => label === 5 || label === 9)).toBe(true);
    expect([...fit(new Float64Array(40), [1, ...Array(39).fill(2)])]).toEqual(Array(40).fill(2));
  });

  it('reports rising progress, and stops when cancelled', () => {
    const seen = [];
    fitClassifier(kind, data, labels, {}, { onProgress: (fraction) => seen.push(fraction) });
    expect(seen).toEqual(seen.toSorted((left, right) => left - right));
    expect(seen.at(-1)).toBe(1);
    const control = new AbortController();
    const options = { signal: control.signal, onProgress: () => control.abort() };
    expect(() => fitClassifier(kind, data, labels, {}, options)).toThrow(failure('cancelled', /./));
  });

  it('refuses a file whose arrays do not fit together', () => {
    expect(() => decode(encode({ ...model, classes: [0, 1, 2, 3] }))).toThrow(
      failure('damaged_model', /Restore/),
    );
  });
});

describe('bad input', () => {
  const withValue = (value) => ({ columns: [data.columns[0], data.columns[1].with(7, value)] });

  it.each([
    ['invalid_data', /Column 1 holds NaN in row 7/, () => fitClassifier('svm', withValue(NaN), labels)],
    ['invalid_data', /Infinity/, () => fitScaler(withValue(Infinity))],
    [
      'invalid_data',
      /Column 1 has 2 rows/,
      () => fitPca({ columns: [data.columns[0], new Float32Array(2)] }),
    ],
    ['invalid_data', /2 labels for 600 rows/, () => fitClassifier('mlp', data, [0, 1])],
    ['invalid_data', /row 3 is 0.5/, () => fitClassifier('mlp', data, [...labels].with(3, 0.5))],
    ['insufficient_data', /Every label is 0/, () => fitClassifier('forest', data, new Int32Array(600))],
    [
      'limit_exceeded',
      /600 classes/,
      () =>
        fitClassifier(
          'svm',
          data,
          labels.map((_, row) => row),
        ),
    ],
    [
      'limit_exceeded',
      /weights/,
      () => fitClassifier('mlp', data, labels, { hidden_layer_sizes: [4096, 4096, 4096] }),
    ],
    ['invalid_input', /"knn"/, () => fitClassifier('knn', data, labels)],
    ['invalid_input', /C -1/, () => fitClassifier('svm', data, labels, { C: -1 })],
    ['invalid_input', /depth/, () => fitClassifier('forest', data, labels, { depth: 3 })],
    [
      'invalid_input',
      /bootstrap/,
      () => fitClassifier('forest', data, labels, { voting: 'weighted', bootstrap: false }),
    ],
    ['invalid_input', /expected 1 to 4/, () => applyPca(fitPca(data), data, 5)],
    ['feature_mismatch', /2 columns, but the fit had 4/, () => applyScaler(fitScaler(data), withValue(0))],
  ])('%s: %s', (code, pattern, attempt) => expect(attempt).toThrow(failure(code, pattern)));
});

describe('stored files', () => {
  const scaler = fitScaler(data);
  const model = fitClassifier('forest', data, labels, { n_estimators: 2 });

  it('hold a whole pipeline exactly', () => {
    const pipeline = { scaler, pca: fitPca(data), model };
    expect(decode(encode(pipeline))).toEqual(pipeline);
  });

  it('are refused when cut short, foreign, looping or newer', () => {
    const looping = { ...model, trees: { ...model.trees, left: model.trees.left.with(1, 0) } };
    for (const bytes of [
      encode(scaler).subarray(0, 50),
      Buffer.from('null'),
      Buffer.from('{}'),
      encode(looping),
    ])
      expect(() => decode(bytes)).toThrow(failure('damaged_model', /./));
    const newer = Buffer.from(
      Buffer.from(encode(scaler)).toString().replace('"format_version":1', '"format_version":2'),
    );
    expect(() => decode(newer)).toThrow(failure('unsupported_model', /version 2/));
  });
});
