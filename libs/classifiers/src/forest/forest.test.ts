import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  classify,
  classifyVariants,
  classScores,
  fitClassifier,
  parseParams,
  sharedFitKey,
} from '../index.ts';
import { agreement, largestGap, rowsOf, spiral } from '../rows.fixture.ts';
import { featuresPerSplit } from './fit.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);

function impurity(labels, criterion) {
  const shares = [...new Set(labels)].map(
    (label) => labels.filter((other) => other === label).length / labels.length,
  );
  return (
    labels.length * sum(shares.map((share) => share * (criterion === 'gini' ? 1 - share : -Math.log(share))))
  );
}

function leafOf({ trees: { offsets, left, feature, value } }, tree, row) {
  let node = offsets[tree];
  while (left[node] >= 0)
    node = offsets[tree] + left[node] + Number(Math.fround(row[feature[node]]) >= value[node]);
  return node;
}

describe('the forest', () => {
  it('takes the best split at every node, and stops only where there is none', () => {
    const cases = fc.record({
      seed: fc.nat(1000),
      criterion: fc.constantFrom('gini', 'entropy'),
      min_samples_leaf: fc.integer({ min: 1, max: 6 }),
      min_samples_split: fc.integer({ min: 2, max: 12 }),
      classes: fc.constantFrom([0, 1], [0, 1, 2, 3, 4]),
    });
    const property = fc.property(cases, ({ seed, classes, ...params }) => {
      const { data, labels } = spiral(90, { seed, classes, features: 3 });
      data.columns[2] = data.columns[2].map(Math.round);
      const rows = rowsOf(data).map((values, row) => ({
        values: values.map(Math.fround),
        label: labels[row],
      }));
      const { trees } = fitClassifier('forest', data, labels, {
        ...params,
        n_estimators: 1,
        bootstrap: false,
        max_features: null,
      });
      const divide = (members, feature, threshold) =>
        [true, false].map((isLeft) => members.filter(({ values }) => values[feature] < threshold === isLeft));
      const cost = (sides) =>
        sides.some(({ length }) => length < params.min_samples_leaf)
          ? Infinity
          : sum(
              sides.map((side) =>
                impurity(
                  side.map(({ label }) => label),
                  params.criterion,
                ),
              ),
            );
      const check = (node, members) => {
        const isFinal =
          members.length < params.min_samples_split || new Set(members.map(({ label }) => label)).size === 1;
        const costs = members.flatMap(({ values }) =>
          values.map((value, feature) => cost(divide(members, feature, value))),
        );
        const best = isFinal ? Infinity : Math.min(...costs);
        expect(trees.left[node] < 0).toBe(best === Infinity);
        if (best === Infinity) return;
        const sides = divide(members, trees.feature[node], trees.value[node]);
        expect(cost(sides)).toBeCloseTo(best, 9);
        sides.forEach((side, place) => check(trees.left[node] + place, side));
      };
      check(0, rows);
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
  });

  it.each(['soft', 'majority', 'weighted'])('adds up %s votes as a plain walk does', (voting) => {
    const classes = [0, 1, 2, 3, 4];
    const { data, labels } = spiral(500, { classes });
    const test = spiral(1027, { seed: 2 }).data;
    const model = fitClassifier('forest', data, labels, { n_estimators: 9, min_samples_leaf: 4, voting });
    const votesAt = (node) => [...model.votes.subarray(node * 5, node * 5 + 5)];
    const expected = rowsOf(test).flatMap((row) => {
      const leaves = Array.from({ length: 9 }, (_, tree) => votesAt(leafOf(model, tree, row)));
      return classes.map((code) => sum(leaves.map((votes) => votes[code])) / sum(leaves.flat()));
    });
    expect(largestGap(classScores(model, test), expected)).toBeLessThan(1e-6);

    const roots = [...model.trees.offsets.subarray(0, -1)].map(votesAt);
    expect(roots.every((votes) => votes.filter(Boolean).length === (voting === 'soft' ? 5 : 1))).toBe(true);
    // A tree's weight is its out-of-bag accuracy, which estimates its accuracy on new rows.
    if (voting !== 'weighted') expect(sum(roots.flat())).toBeCloseTo(9, 4);
    else {
      const fresh = spiral(1027, { seed: 2, classes }).labels;
      const accuracies = roots.map((_, tree) =>
        agreement(
          fresh,
          rowsOf(test).map((row) => votesAt(leafOf(model, tree, row)).findIndex(Boolean)),
        ),
      );
      expect(Math.abs(sum(roots.flat()) - sum(accuracies)) / 9).toBeLessThan(0.04);
    }
  });

  it.each([
    [
      'forest',
      [3, 20].flatMap((n_estimators) => [1, 4, null].map((max_depth) => ({ n_estimators, max_depth }))),
    ],
    ['boost', [12, 1, 5].map((n_estimators) => ({ n_estimators, subsample: 0.8 }))],
  ])('answers for smaller models exactly from one %s', (kind, cells) => {
    const train = spiral(700);
    const test = spiral(500, { seed: 2 }).data;
    const variants = cells.map((cell) => parseParams(kind, cell));
    expect(new Set(variants.map((params) => sharedFitKey(kind, params, 4))).size).toBe(1);
    expect(classifyVariants(kind, train, variants, test)).toEqual(
      variants.map((params) => classify(fitClassifier(kind, train.data, train.labels, params), test)),
    );
  });

  it('keeps drawing features until one varies', () => {
    const columns = [0, 0, 0, 1].map((slope) => Float64Array.from({ length: 40 }, (_, row) => slope * row));
    const labels = columns[3].map((value) => Number(value > 20));
    const { trees } = fitClassifier('forest', { columns }, labels, { n_estimators: 20, max_features: 1 });
    expect([...trees.offsets.subarray(0, -1)].map((root) => trees.feature[root])).toEqual(Array(20).fill(3));
  });

  it('rounds the features of a split down', () => {
    const counts = ['sqrt', 'auto', 'log2', 0.45, 0.01, 5, 99, null].map((max_features) =>
      featuresPerSplit({ max_features }, 8),
    );
    expect(counts).toEqual([2, 2, 3, 3, 1, 5, 8, 8]);
  });
});
