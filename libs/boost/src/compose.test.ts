import { expect, it } from 'vitest';
import { expectClose, makeData } from './data.fixture.ts';
import { addModels, contributions, predict, staircaseModel, train } from './index.ts';

const feature_names = ['a', 'b'];
const steps = {
  feature: 'b',
  thresholds: [-0.5, 0, 0.5],
  values: [1, 2, 4, 8],
  covers: [10, 0, 20, 10],
  feature_names,
};

it('makes a step function whose gains and bias follow its covers', () => {
  const model = staircaseModel(steps);
  const rows = { columns: [new Float32Array(6), Float32Array.of(-9, -0.5, -0.1, 0, 0.5, NaN)] };
  expect([...predict(model, rows)]).toEqual([1, 2, 2, 4, 8, 4]);
  expectClose(contributions(model, rows).subarray(0, 3), [0, 1 - 4.25, 4.25]);
  expectClose([model.trees.gain.reduce((a, b) => a + b)], [10 * 3.25 ** 2 + 20 * 0.25 ** 2 + 10 * 3.75 ** 2]);
});

it.each([256, 257, 1024])('finds each of %d steps in a large batch', (length) => {
  const values = Float32Array.from({ length }, (_, step) => step);
  const model = staircaseModel({ ...steps, thresholds: values.subarray(1), values, covers: values });
  const column = Float32Array.from({ length: 2 * length }, (_, at) => at / 2);
  expect(predict(model, { columns: [column, column] })).toEqual(column.map(Math.floor));
});

it('adds trees that were trained on a base margin to the model that gave it', () => {
  const { matrix, labels } = makeData(1, { features: 2 });
  const anchor = train(matrix, labels, { n_estimators: 3 });
  const base_margin = predict(anchor, matrix);
  const sum = addModels(anchor, train(matrix, labels, { n_estimators: 4 }, { base_margin }));
  expect(predict(sum, matrix)).toEqual(predict(train(matrix, labels, { n_estimators: 7 }), matrix));
});

it('refuses parts that do not fit', () => {
  expect(() => staircaseModel({ ...steps, thresholds: [0, -1, 1] })).toThrow(/Step 1.*ascending/);
  expect(() => staircaseModel({ ...steps, covers: [1] })).toThrow(/as many covers/);
  expect(() => staircaseModel({ ...steps, feature: 'c' })).toThrow(/not in feature_names/);
  expect(() =>
    addModels(staircaseModel(steps), staircaseModel({ ...steps, feature_names: ['b', 'a'] })),
  ).toThrow(/same features/);
});
