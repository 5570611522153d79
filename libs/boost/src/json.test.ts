import fc from 'fast-check';
import { expect, it } from 'vitest';
import { makeData } from './data.fixture.ts';
import { contributions, fromJson, predict, staircaseModel, toJson, train } from './index.ts';

const { matrix, labels, classes } = makeData(1, { missing: 0.1 });
const named = { ...matrix, names: ['größe', 'back\\slash', '"', '1,2', '{}', ' '] };
const text = new TextDecoder().decode(toJson(train(matrix, labels, { n_estimators: 2, max_depth: 2 })));

/** JSON has one zero. */
const expectSame = (a, b) =>
  expect(JSON.stringify(a, Object.keys({ ...a, ...a.trees }).sort())).toBe(
    JSON.stringify(b, Object.keys({ ...b, ...b.trees }).sort()),
  );

it.each([
  { objective: 'reg:quantileerror', quantile_alpha: 0.25, early_stopping_rounds: 2 },
  { objective: 'multi:softprob' },
  { gamma: 1e9 },
])('reads back what it writes, as bytes or as indented text: %o', (params) => {
  const model = train(
    named,
    classes,
    { n_estimators: 8, ...params },
    { validation: { data: named, labels: classes } },
  );
  const bytes = toJson(model);
  const indented = `\uFEFF${JSON.stringify(JSON.parse(Buffer.from(bytes).toString()), null, 2).replaceAll('\n', '\r\n')}`;
  for (const read of [fromJson(bytes), fromJson(indented)]) {
    expectSame(read, model);
    expect(read.trees.value.map((value) => value + 0)).toEqual(model.trees.value.map((value) => value + 0));
    expect(toJson(read)).toEqual(bytes);
  }
});

it('writes any float32 so that both JSON.parse and its own reader get it back', () => {
  const powers = Array.from({ length: 83 }, (_, index) => Math.fround(10 ** (index - 44)));
  const drawn = fc.sample(fc.float({ noNaN: true, noDefaultInfinity: true }), { seed: 1, numRuns: 20_000 });
  const all = Float32Array.from(
    [...powers, ...powers.map((power) => power * (1 - 6e-8)), ...drawn],
    (value) => value + 0,
  );
  for (let start = 0; start < all.length; start += 1000) {
    const values = all.subarray(start, start + 1000);
    const model = staircaseModel({
      feature: 0,
      thresholds: values.subarray(1).map((_, at) => at),
      values,
      covers: values.map(() => 1),
      feature_names: ['x'],
    });
    model.trees.gain.fill(0);
    const written = Buffer.from(toJson(model)).toString();
    expect(fromJson(written).trees.value).toEqual(model.trees.value);
    expect(
      Float32Array.from(JSON.parse(written).learner.gradient_booster.model.trees[0].split_conditions),
    ).toEqual(model.trees.value);
  }
});

it('reads an infinite threshold, and writes it again', () => {
  const model = fromJson(text.replace(/("split_conditions":\[)[^,]+/, '$1-Infinity'));
  expect(fromJson(toJson(model)).trees.value[0]).toBe(-Infinity);
});

it.each([
  ['damaged_model', /cut short/, text.slice(0, -40)],
  ['damaged_model', /cut short/, ''],
  ['damaged_model', /no "learner"/, '[1,2]'],
  ['damaged_model', /impossible child/, text.replace('"left_children":[1', '"left_children":[0')],
  ['damaged_model', /impossible child/, text.replace(/"split_indices":\[\d/, '"split_indices":[6')],
  ['damaged_model', /sum_hessian of tree 0/, text.replace('"sum_hessian":[', '"sum_hessian":[1.0,')],
  ['damaged_model', /base_score/, text.replace(/"base_score":"[^"]+"/, '"base_score":""')],
  ['unsupported_model', /XGBoost 4/, text.replace('"version":[2', '"version":[4')],
])('refuses with %s: %s', (code, message, json) => {
  expect(() => fromJson(json)).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});

it('either refuses a file with a changed byte or can use it', () => {
  const change = fc.property(fc.nat(text.length - 1), fc.constantFrom(...'09-,[]"{e '), (at, char) => {
    try {
      const model = fromJson(text.slice(0, at) + char + text.slice(at + 1));
      predict(model, matrix);
      contributions(model, { columns: matrix.columns.map((column) => column.subarray(0, 1)) });
    } catch (error) {
      expect(error.name).toBe('RangecastError');
    }
  });
  fc.assert(change, { seed: 1, numRuns: 1500 });
});
