import { expect, it } from 'vitest';
import { binMatrix, fromJson, predictRow, toJson, train, trainEach } from './boost.ts';

const rows = { columns: [[1, 2, 3, 4]] };

it('trains on plain arrays with XGBoost settings pasted in', () => {
  const model = train(rows, [1, 1, 5, 5], { objective: 'reg:squarederror', n_jobs: -1, tree_method: 'hist' });
  expect(predictRow(fromJson(toJson(model)), [4])).toBeCloseTo(5, 2);
});

it('names a parameter that is unknown or out of range', () => {
  expect(() => train(rows, [1, 1, 5, 5], { monotone_constraints: '(1)' })).toThrow(/monotone_constraints/);
  expect(() => trainEach(rows, [[1, 1, 5, 5]], { max_depth: 0 })).toThrow(/Invalid max_depth 0/);
  expect(() => binMatrix(rows, { max_bin: 512 })).toThrow(/Invalid max_bin 512/);
});
