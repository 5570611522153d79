import { createRequire } from 'node:module';
import { hasPeers } from '@rangecast/testing';
import { describe, expect, it } from 'vitest';
import { askXgboost, expectClose, makeData, rmse, rowOf, sliceRows } from './data.fixture.ts';
import {
  addModels,
  contributions,
  fromJson,
  gainImportance,
  predict,
  staircaseModel,
  toJson,
  train,
} from './index.ts';

const { RANGECAST_TEST_PYTHON, RANGECAST_TEST_PYTHON_XGBOOST2 } = process.env;
const text = (model) => new TextDecoder().decode(toJson(model));

const data = makeData(1, { rows: 600, missing: 0.15 });
const unseen = makeData(2, { rows: 200, missing: 0.3 }).matrix;
const objectives = [
  { labels: data.labels.map((label) => label / 500), params: { subsample: 0.8, colsample_bytree: 0.8 } },
  { labels: data.labels, params: { objective: 'reg:absoluteerror' } },
  { labels: data.labels, params: { objective: 'reg:quantileerror', quantile_alpha: 0.9 } },
  { labels: data.binary, params: { objective: 'binary:logistic' } },
  { labels: data.classes, params: { objective: 'multi:softprob', num_class: 3 } },
].map(({ labels, params }) => ({ matrix: data.matrix, labels, params: { n_estimators: 20, ...params } }));

function anchoredModel() {
  const names = ['a', 'b', 'c', 'é "quoted"', '"trees":', 'f'];
  const thresholds = Array.from({ length: 1023 }, (_, step) => step / 200 - 2);
  const values = Array.from({ length: 1024 }, (_, step) => step / 100 - 4);
  const covers = values.map((_, step) => (step > 200 && step < 600 ? 2 : 0));
  const anchor = staircaseModel({ feature: 'a', thresholds, values, covers, feature_names: names });
  const base_margin = predict(anchor, data.matrix);
  return addModels(
    anchor,
    train({ ...data.matrix, names }, data.labels, { n_estimators: 10 }, { base_margin }),
  );
}

describe.each([
  [3, RANGECAST_TEST_PYTHON],
  [2, RANGECAST_TEST_PYTHON_XGBOOST2],
])('native XGBoost %d', (_, python) => {
  it.skipIf(!python)('loads our files, and agrees on predictions, contributions and importance', () => {
    const models = [
      ...objectives.map(({ matrix, labels, params }) => train(matrix, labels, params)),
      anchoredModel(),
    ];
    const replies = askXgboost(
      models.map((model) => ({ matrix: unseen, model: text(model), want: ['contributions', 'gain'] })),
      python,
    );
    models.forEach((model, index) => {
      expectClose(predict(model, unseen), replies[index].predictions);
      expectClose(contributions(model, unseen), replies[index].contributions);
      const gains = unseen.columns.map(
        (_, at) => replies[index].gain[model.feature_names?.[at] ?? `f${at}`] ?? 0,
      );
      expectClose(
        gainImportance(model),
        gains.map((gain) => gain / gains.reduce((a, b) => a + b)),
      );
    });
  });

  it.skipIf(!python)('writes files that we load and agree with, pruned and forest-like ones too', () => {
    const others = [
      { tree_method: 'exact', gamma: 1 },
      { num_parallel_tree: 3, subsample: 0.5 },
      { max_depth: 0, grow_policy: 'lossguide', max_leaves: 80 },
    ];
    const cases = [
      ...objectives,
      ...others.map((params) => ({ ...data, params: { n_estimators: 10, ...params } })),
    ];
    for (const reply of askXgboost(
      cases.map(({ matrix, labels, params }) => ({
        matrix,
        labels,
        params,
        test: unseen,
        want: ['model', 'contributions'],
      })),
      python,
    )) {
      const model = fromJson(reply.model);
      expectClose(predict(model, unseen), reply.predictions);
      expectClose(contributions(model, unseen), reply.contributions);
    }
  });

  it.skipIf(!python)('writes models that we refuse by name', () => {
    const { matrix, labels, classes } = data;
    const cases = [
      [/gblinear/, { params: { booster: 'gblinear' } }],
      [/dart|dropout/, { params: { booster: 'dart', rate_drop: 0.5, one_drop: 1 } }],
      [/count:poisson/, { labels: classes, params: { objective: 'count:poisson' } }],
      [/several targets/, { params: { objective: 'reg:quantileerror', quantile_alpha: [0.1, 0.9] } }],
      [/categorical/, { matrix: { columns: [classes] }, feature_types: ['c'], params: {} }],
    ];
    const replies = askXgboost(
      cases.map(([, each]) => ({
        matrix,
        labels,
        ...each,
        params: { ...each.params, n_estimators: 3 },
        want: ['model'],
      })),
      python,
    );
    cases.forEach(([message], index) =>
      expect(() => fromJson(replies[index].model)).toThrow(
        expect.objectContaining({ code: 'unsupported_model', message: expect.stringMatching(message) }),
      ),
    );
  });

  it.skipIf(!python)(
    'fits the same training predictions, without sampling and with few distinct values',
    () => {
      const { matrix, labels, binary, classes, weights } = makeData(3, {
        rows: 3000,
        features: 10,
        levels: 30,
        missing: 0.1,
      });
      const cases = [
        { labels, params: { n_estimators: 100, learning_rate: 0.1 } },
        {
          labels: labels.map((label) => 0.002 + label / 1000),
          params: { n_estimators: 100, learning_rate: 0.1 },
        },
        { labels, weights, params: { reg_lambda: 5, reg_alpha: 0.7, gamma: 0.3, min_child_weight: 9 } },
        { labels, base_margin: weights, params: { reg_lambda: 0, max_depth: 3 } },
        { labels: binary, weights, params: { objective: 'binary:logistic', base_score: 0.4 } },
        { labels: classes, weights, params: { objective: 'multi:softprob', num_class: 3, base_score: 0.5 } },
      ].map((each) => ({ ...each, matrix, params: { n_estimators: 20, ...each.params } }));
      askXgboost(cases, python).forEach(({ predictions }, index) => {
        const { labels, params, weights, base_margin } = cases[index];
        const ours = predict(train(matrix, labels, params, { weights, base_margin }), matrix);
        expectClose(
          ours.map((value, row) => value + (base_margin?.[row] ?? 0)),
          predictions,
        );
      });
    },
  );
});

it.skipIf(!RANGECAST_TEST_PYTHON_XGBOOST2)('refits leaves as XGBoost 2 does', () => {
  const { matrix, labels } = makeData(4, { rows: 2000, levels: 12 });
  const cases = [
    { objective: 'reg:absoluteerror' },
    { objective: 'reg:quantileerror', quantile_alpha: 0.75 },
  ].map((params) => ({ matrix, labels, params: { ...params, n_estimators: 10, max_depth: 3 } }));
  askXgboost(cases, RANGECAST_TEST_PYTHON_XGBOOST2).forEach(({ predictions }, index) =>
    expectClose(predict(train(matrix, labels, cases[index].params), matrix), predictions),
  );
});

it.skipIf(!hasPeers)('is as accurate as XGBoost with sampling, over 100 seeds and windows', () => {
  const { matrix, labels } = makeData(5, { rows: 10_600, features: 5 });
  const cases = Array.from({ length: 100 }, (_, seed) => ({
    matrix: sliceRows(matrix, seed * 100, seed * 100 + 350),
    labels: labels.subarray(seed * 100, seed * 100 + 350),
    test: sliceRows(matrix, seed * 100 + 350, seed * 100 + 600),
    params: {
      n_estimators: 40,
      learning_rate: 0.1,
      subsample: 0.8,
      colsample_bytree: 0.8,
      random_state: seed,
    },
  }));
  const totalError = (predictionSets) =>
    predictionSets.reduce(
      (sum, each, seed) => sum + rmse(each, labels.subarray(seed * 100 + 350, seed * 100 + 600)),
      0,
    );
  const ours = totalError(
    cases.map((each) => predict(train(each.matrix, each.labels, each.params), each.test)),
  );
  const theirs = totalError(askXgboost(cases).map(({ predictions }) => predictions));
  expect(Math.abs(ours / theirs - 1)).toBeLessThan(0.02);
});

it('fits the same training predictions as ml-xgboost, which needs no Python', async () => {
  // The package exports a promise, which an import statement cannot take.
  const Oracle = await createRequire(import.meta.url)('ml-xgboost');
  const { matrix, labels } = makeData(6, { rows: 300, levels: 20 });
  // It takes -1 for a missing value.
  const rows = Array.from(labels, (_, row) => Array.from(rowOf(matrix, row), (value) => value + 2));
  const params = { max_depth: 4, eta: 0.3, min_child_weight: 1, subsample: 1, colsample_bytree: 1 };
  const oracle = new Oracle({
    ...params,
    booster: 'gbtree',
    objective: 'reg:linear',
    silent: 1,
    iterations: 15,
  });
  oracle.train(rows, [...labels]);
  const expected = oracle.predict(rows);
  oracle.free();
  expectClose(
    predict(train(matrix, labels, { ...params, n_estimators: 15, base_score: 0.5 }), matrix),
    expected,
  );
});
