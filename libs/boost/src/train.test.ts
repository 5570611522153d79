import { tableFromArrays, Table, vectorFromArray, Float16, Float64, Utf8 } from 'apache-arrow';
import { describe, expect, it } from 'vitest';
import { expectClose, makeData, rmse, sliceRows } from './data.fixture.ts';
import { binMatrix, predict, predictRow, toJson, train, trainEach, treeCount } from './index.ts';

const { matrix, labels, binary, classes, weights } = makeData(1, { rows: 2500, missing: 0.1 });
const held = makeData(2, { rows: 300, missing: 0.1 });
const sampled = { n_estimators: 12, subsample: 0.8, colsample_bytree: 0.7, random_state: 42 };
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

describe('the same model comes from', () => {
  it('the same seed, whatever ran before, and not from another', () => {
    const model = train(matrix, labels, sampled);
    train(makeData(3, { features: 70, zeros: 0.95 }).matrix, labels.subarray(0, 400), {
      max_depth: 9,
      n_estimators: 3,
    });
    expect(toJson(train(matrix, labels, sampled))).toEqual(toJson(model));
    expect(train(matrix, labels, { ...sampled, random_state: 43 })).not.toEqual(model);
  });

  it.each([{ features: 70 }, { features: 9, zeros: 0.95 }])(
    'trainEach and separate calls, on %o',
    (shape) => {
      const data = makeData(4, { rows: 3000, ...shape });
      const check = makeData(5, { rows: 200, ...shape });
      const [labelSets, checkSets] = [data, check].map((each) => [each.labels, each.weights, each.classes]);
      const params = { ...sampled, early_stopping_rounds: 4 };
      const models = trainEach(data.matrix, labelSets, params, {
        validation: { data: check.matrix, labels: checkSets },
      });
      expect(models[0].best_iteration).not.toBe(models[1].best_iteration);
      expect(models).toEqual(
        labelSets.map((each, at) =>
          train(data.matrix, each, params, { validation: { data: check.matrix, labels: checkSets[at] } }),
        ),
      );
    },
  );

  it('binned rows, aliases, and a run with a validation set', () => {
    const model = train(matrix, labels, { ...sampled, learning_rate: 0.2, reg_lambda: 3, max_bin: 40 });
    const validation = { data: held.matrix, labels: held.labels };
    const aliased = { ...sampled, random_state: undefined, seed: 42, eta: 0.2, lambda: 3 };
    expect(train(binMatrix(matrix, { max_bin: 40 }), labels, aliased, { validation })).toEqual(model);
  });

  it('Arrow columns of any number type, with nulls, in chunks', () => {
    const columns = [
      [0.5, null, 2, 4, 1, 8],
      [1, 2, 3, 4, 5, 6],
      [1, 0, 0, 1, 1, 0],
      [0.5, 2, 0.25, 8, 1, 3],
    ];
    const part = (start, end) =>
      new Table({
        a: vectorFromArray(columns[0].slice(start, end), new Float64()),
        b: vectorFromArray(columns[1].slice(start, end).map(BigInt)),
        c: vectorFromArray(columns[2].slice(start, end).map(Boolean)),
        d: vectorFromArray(columns[3].slice(start, end), new Float16()),
      });
    const table = part(0, 2).concat(part(2, 6));
    const plain = {
      names: ['a', 'b', 'c', 'd'],
      columns: columns.map((column) => Float32Array.from(column, (value) => value ?? NaN)),
    };
    expect(binMatrix(table)).toEqual(binMatrix(plain));
    const model = train(table, table.getChild('b'));
    expect(model).toEqual(train(plain, columns[1]));
    expect(predict(model, table.select(['d', 'c', 'b', 'a']))).toEqual(predict(model, plain));
  });
});

describe('sampling', () => {
  it('draws about the asked share of rows, and the asked number of features, afresh for each tree', () => {
    const { trees } = train(matrix, labels, {
      n_estimators: 200,
      subsample: 0.3,
      colsample_bytree: 0.5,
      learning_rate: 0.01,
    });
    const roots = [...trees.offsets.subarray(0, -1)];
    const covers = roots.map((root) => trees.cover[root]);
    const spread = rmse(covers, new Float32Array(200).fill(750));
    // Binomial: 750 on average, give or take 23.
    expect(Math.abs(covers.reduce((a, b) => a + b) / 200 - 750)).toBeLessThan(6);
    expect(Math.abs(spread - 23)).toBeLessThan(4);
    const used = roots.map(
      (root, tree) =>
        new Set(
          trees.feature
            .slice(root, trees.offsets[tree + 1])
            .filter((_, node) => trees.left[root + node] >= 0),
        ),
    );
    expect(Math.max(...used.map(({ size }) => size))).toBe(3);
    expect(new Set(used.map((features) => [...features].sort().join())).size).toBeGreaterThan(18);
  });

  it('survives an empty sample', () => {
    const model = train(sliceRows(matrix, 0, 3), [1, 2, 6], {
      subsample: 1e-9,
      objective: 'reg:absoluteerror',
    });
    expect(predictRow(model, new Float32Array(6))).toBe(2);
  });
});

it.each([1e-2, 1e12])('fits labels of size %d as it fits labels of size 1', (size) => {
  const params = { n_estimators: 5, max_depth: 3 };
  const scaled = predict(
    train(
      matrix,
      labels.map((label) => label * size),
      params,
    ),
    matrix,
  );
  expectClose(
    scaled.map((value) => value / size),
    predict(train(matrix, labels, params), matrix),
  );
});

it('ignores rows of weight 0', () => {
  const few = makeData(6, { levels: 5 });
  const options = { weights: few.labels.map((_, row) => Number(row < 300)) };
  const model = train(
    few.matrix,
    few.labels.map((label, row) => (row < 300 ? label : 1e6)),
    { n_estimators: 5, max_depth: 3 },
    options,
  );
  const kept = sliceRows(few.matrix, 0, 300);
  expectClose(
    predict(model, kept),
    predict(train(kept, few.labels.subarray(0, 300), { n_estimators: 5, max_depth: 3 }), kept),
  );
});

describe('a validation set', () => {
  const mean = (loss) =>
    held.weights.reduce((sum, weight, row) => sum + weight * loss(row), 0) /
    held.weights.reduce((a, b) => a + b);
  it.each([
    ['reg:squarederror', 'labels', (p, y) => Math.sqrt(mean((row) => (p[row] - y[row]) ** 2))],
    ['reg:absoluteerror', 'labels', (p, y) => mean((row) => Math.abs(p[row] - y[row]))],
    [
      'reg:quantileerror',
      'labels',
      (p, y) => mean((row) => Math.max(0.8 * (y[row] - p[row]), 0.2 * (p[row] - y[row]))),
    ],
    ['binary:logistic', 'binary', (p, y) => mean((row) => -Math.log(y[row] ? p[row] : 1 - p[row]))],
    ['multi:softprob', 'classes', (p, y) => mean((row) => -Math.log(p[3 * row + y[row]]))],
  ])('stops %s at its best round, and keeps no later tree', (objective, kind, metric) => {
    const losses = [];
    const params = { objective, quantile_alpha: 0.8, n_estimators: 500, early_stopping_rounds: 4 };
    const model = train(matrix, { labels, binary, classes }[kind], params, {
      validation: { data: held.matrix, labels: held[kind], weights: held.weights },
      onProgress: (_, { validation_loss }) => losses.push(validation_loss),
    });
    expect(model.best_iteration).toBe(losses.indexOf(Math.min(...losses)));
    expect(losses.length).toBe(model.best_iteration + 5);
    expect(treeCount(model.trees)).toBe((model.best_iteration + 1) * model.outputs);
    expect(model.best_score).toBeCloseTo(metric(predict(model, held.matrix), held[kind]), 5);
  });
});

it('reports progress up to 1, and stops when aborted', () => {
  const fractions = [];
  trainEach(
    matrix,
    [labels, binary, classes],
    { n_estimators: 2 },
    { onProgress: (fraction) => fractions.push(fraction) },
  );
  expect(fractions).toEqual([1, 2, 3, 4, 5, 6].map((done) => done / 6));
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  expect(() => train(matrix, labels, {}, options)).toThrow(failure('cancelled', /cancelled/));
});

const pair = { columns: [[1, 2]], names: ['a'] };
it.each([
  [
    'invalid_data',
    /Row 1 of column "a" is infinite/,
    () => train({ ...pair, columns: [[1, -Infinity]] }, [1, 2]),
  ],
  ['invalid_data', /column 1 has 1 rows/, () => train({ columns: [[1, 2], [1]] }, [1, 2])],
  ['invalid_data', /Row 1 of column 0 is of type string/, () => train({ columns: [[1, '2']] }, [1, 2])],
  [
    'invalid_data',
    /Arrow type of column "a"/,
    () => train(new Table({ a: vectorFromArray(['x'], new Utf8()) }), [1]),
  ],
  ['invalid_data', /Arrow table or as/, () => train([[1], [2]], [1, 2])],
  ['invalid_data', /name "a<b"/, () => train(tableFromArrays({ 'a<b': [1] }), [1])],
  ['invalid_data', /Expected 2 values in the labels/, () => train(pair, [1])],
  ['invalid_data', /Row 1 of the labels is NaN/, () => train(pair, [1, NaN])],
  ['invalid_data', /Row 0 of the labels is -1/, () => train(pair, [-1, 1], { objective: 'binary:logistic' })],
  ['invalid_data', /Number the classes/, () => train(pair, [0, 0.5], { objective: 'multi:softprob' })],
  ['invalid_data', /Row 0 of the weights is -1/, () => train(pair, [1, 2], {}, { weights: [-1, 1] })],
  ['invalid_data', /weights are 0/, () => train(pair, [1, 2], {}, { weights: [0, 0] })],
  ['insufficient_data', /no rows/, () => train({ columns: [[]] }, [])],
  ['invalid_input', /needs a validation set/, () => train(pair, [1, 2], { early_stopping_rounds: 3 })],
  ['invalid_input', /needs quantile_alpha/, () => train(pair, [1, 2], { objective: 'reg:quantileerror' })],
  [
    'invalid_input',
    /learning_rate is given twice/,
    () => train(pair, [1, 2], { eta: 0.1, learning_rate: 0.2 }),
  ],
  ['invalid_input', /max_bin/, () => train(binMatrix(matrix), labels, { max_bin: 16 })],
  [
    'invalid_input',
    /both or for neither/,
    () => train(pair, [1, 2], {}, { base_margin: [0, 0], validation: { data: pair, labels: [1, 2] } }),
  ],
  ['feature_mismatch', /column named "a"/, () => predict(train(pair, [1, 2]), { ...pair, names: ['b'] })],
  [
    'feature_mismatch',
    /takes 6 features/,
    () => predictRow(train(matrix, labels, { n_estimators: 1 }, { weights }), [1]),
  ],
])('refuses with %s: %s', (code, message, attempt) => {
  expect(attempt).toThrow(failure(code, message));
});
