import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectClose, makeData, rowOf } from './data.fixture.ts';
import { binMatrix, BINS, contributions, predict, predictRowOutputs, train } from './index.ts';
import { auditNodes, naiveContributions, naiveMargins } from './naive.fixture.ts';

const check = (numRuns, ...property) =>
  fc.assert(fc.property(...property), { seed: 1, numRuns, endOnFailure: true });
const oneOf = fc.constantFrom;

describe('binning', () => {
  const value = fc.oneof(fc.float({ min: -(2 ** 120), max: 2 ** 120 }), oneOf(0, -0, 1, NaN));

  it('puts each value in the first bin whose cut is above it', () => {
    check(
      100,
      fc.array(value, { minLength: 1, maxLength: 900, size: 'max' }),
      oneOf(2, 16, 256),
      (values, max_bin) => {
        const { bins, cuts, bin_counts } = binMatrix({ columns: [Float32Array.from(values)] }, { max_bin });
        expect([...bins]).toEqual(
          values.map((x) => (Number.isNaN(x) ? 0 : cuts.findIndex((cut) => x < cut))),
        );
        const distinct = new Set(values.filter((x) => !Number.isNaN(x))).size;
        const most = Math.min(max_bin, BINS - 1);
        expect(bin_counts[0] - 1).toBeLessThanOrEqual(most);
        if (distinct <= most) expect(bin_counts[0] - 1).toBe(Math.max(1, distinct));
      },
    );
  });

  it('fills the bins evenly from a long column, periodic or not', () => {
    const rows = 16384 * 4;
    const smooth = makeData(1, { rows, features: 1 }).matrix.columns[0];
    const { bins } = binMatrix({ columns: [smooth, smooth.map((x, row) => x + 2 * (row % 4))] });
    for (const feature of [0, 1]) {
      const sizes = new Int32Array(BINS);
      for (const bin of bins.subarray(feature * rows, (feature + 1) * rows)) sizes[bin]++;
      expect(Math.min(...sizes.subarray(1))).toBeGreaterThan((0.5 * rows) / 255);
      expect(Math.max(...sizes)).toBeLessThan((1.6 * rows) / 255);
    }
  });

  it('gives a bin to a value that occurs once in a long column', () => {
    const column = new Float32Array(100_000).map((_, row) => row % 3);
    column.set([7, 8, 9], 50_001);
    expect(binMatrix({ columns: [column] }).bin_counts[0]).toBe(7);
  });
});

describe('growing', () => {
  const shapes = fc.record({
    rows: oneOf(1, 2, 9, 60, 300, 700),
    features: oneOf(1, 3, 9, 17, 33, 70),
    levels: oneOf(2, 11, 250),
    missing: oneOf(0, 0, 0.2, 0.95),
    zeros: oneOf(0, 0, 0.95),
  });
  const settings = fc.record({
    objective: oneOf('reg:squarederror', 'reg:absoluteerror', 'reg:quantileerror', 'binary:logistic'),
    quantile_alpha: oneOf(0.2, 0.9),
    n_estimators: oneOf(2),
    max_depth: oneOf(1, 4, 9),
    reg_lambda: oneOf(1, 0, 20),
    reg_alpha: oneOf(0, 0, 0.5),
    gamma: oneOf(0, 0.4),
    min_child_weight: oneOf(1, 0, 7),
  });

  function expectNaiveTrees(seed, shape, params, isWeighted) {
    const data = makeData(seed, shape);
    const labels = params.objective === 'binary:logistic' ? data.binary : data.labels;
    const weights = isWeighted ? data.weights : undefined;
    const model = train(data.matrix, labels, params, { weights });
    const { value, gain: gains, cover: covers } = model.trees;
    // Splits are chosen from gradients rounded to about 1e-9 of their total.
    const isNear = (a, b) => Math.abs(a - b) <= 1e-4 * Math.abs(b) + 1e-5;
    const wrong = auditNodes(model, data.matrix, labels, params, weights).filter(
      ({ node, depth, cover, bestGain, gain, leaf }) => {
        if (!isNear(covers[node], cover)) return true;
        if (leaf === undefined)
          return (
            !isNear(gain, bestGain) ||
            !isNear(gains[node], gain) ||
            gains[node] < params.gamma ||
            depth >= params.max_depth
          );
        if (depth === 0 && cover < params.min_child_weight) return false;
        return !isNear(value[node], leaf) || (depth < params.max_depth && bestGain > params.gamma + 1e-4);
      },
    );
    expect(wrong).toEqual([]);
  }

  it('chooses the best split at every node, and the best value at every leaf', () => {
    check(150, fc.nat(), shapes, settings, fc.boolean(), expectNaiveTrees);
  });

  it('makes real splits from any sample of the features', () => {
    check(
      20,
      fc.nat(),
      oneOf(15, 64, 70, 130),
      oneOf(0.05, 0.5, 0.9),
      (random_state, features, colsample_bytree) => {
        const { matrix, labels } = makeData(random_state, { rows: 120, features });
        const params = { n_estimators: 6, max_depth: 3, random_state, colsample_bytree };
        const model = train(matrix, labels, params);
        const splits = auditNodes(model, matrix, labels, params).filter(({ leaf }) => leaf === undefined);
        expectClose(
          splits.map(({ node }) => model.trees.gain[node]),
          splits.map(({ gain }) => gain),
        );
      },
    );
  });

  it.each([0, 0.95])('does so over several tiles of rows, with %d of the values 0', (zeros) => {
    expectNaiveTrees(
      5,
      { rows: 5000, features: 10, levels: 200, zeros },
      { n_estimators: 2, max_depth: 5, gamma: 0 },
      false,
    );
  });
});

describe('using trees', () => {
  const cases = fc.record({
    seed: fc.nat(),
    objective: oneOf('reg:squarederror', 'multi:softprob'),
    max_depth: oneOf(1, 3, 6, 14),
    missing: oneOf(0, 0.2),
  });

  function fit({ seed, missing, ...params }, features, n_estimators) {
    const { matrix, labels, classes } = makeData(seed, { features, missing, rows: 600 });
    return train(matrix, params.objective === 'multi:softprob' ? classes : labels, {
      ...params,
      n_estimators,
    });
  }

  it('predicts as a walk down each tree does, to the same bits in a batch and alone', () => {
    check(40, cases, oneOf(1, 17, 700), oneOf(1, 7, 30), (each, rows, rounds) => {
      const model = fit(each, 5, rounds);
      const { matrix } = makeData(each.seed, { rows, features: 5, missing: 0.1 });
      matrix.columns[1].set([Infinity, -Infinity].slice(0, rows));
      const all = Array.from({ length: rows }, (_, row) => rowOf(matrix, row));
      expectClose(
        predict(model, matrix, { output_margin: true }),
        all.flatMap((row) => naiveMargins(model, row)),
      );
      expect([...predict(model, matrix)]).toEqual(all.flatMap((row) => [...predictRowOutputs(model, row)]));
    });
  });

  it('gives the Shapley values of the definition', () => {
    check(12, cases, oneOf(3, 10), (each, features) => {
      const model = fit(each, features, 2);
      const { matrix } = makeData(2, { rows: 2, features, missing: 0.2 });
      expectClose(
        contributions(model, matrix),
        [0, 1].flatMap((row) => naiveContributions(model, rowOf(matrix, row))),
      );
    });
  });
});
