import { hasPeers, runPeer } from '@rangecast/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { contiguousStretches, forwardFolds, stratifiedFolds, successiveHalving } from './index.ts';

const plain = (folds) =>
  folds.map(({ train, validation }) => ({ train: [...train], validation: [...validation] }));

describe('folds', () => {
  it.skipIf(!hasPeers)("are scikit-learn's, with uneven and rare classes", () => {
    const labels = Array.from({ length: 103 }, (_, row) =>
      row % 40 === 9 ? 7 : [1, -1, 0, 0, 1, 0, 0][(row * row) % 7],
    );
    const jobs = [{ count: 5 }, { count: 3 }, { count: 5, gap: 4 }, { count: 2, gap: 0 }];
    const expected = runPeer('classifiers.py', {
      train: { columns: [labels], labels },
      jobs: jobs.map((job) => ({ job: 'folds', ...job })),
    });
    const ours = jobs.map(({ count, gap }) =>
      gap === undefined ? stratifiedFolds(labels, count) : forwardFolds(103, count, gap),
    );
    expect(ours.map(plain)).toEqual(expected);
  });

  it('give each class to the folds in consecutive blocks', () => {
    const validations = plain(stratifiedFolds([5, 5, 5, 2, 2, 2, 2, 5], 2)).map(
      ({ validation }) => validation,
    );
    expect(validations).toEqual([
      [0, 1, 3, 4],
      [2, 5, 6, 7],
    ]);
  });

  it('train only on rows a gap before the validation rows', () => {
    expect(plain(forwardFolds(10, 2, 1))).toEqual([
      { train: [0, 1, 2], validation: [4, 5, 6] },
      { train: [0, 1, 2, 3, 4, 5], validation: [7, 8, 9] },
    ]);
  });

  it('refuse too few rows', () => {
    expect(() => stratifiedFolds([0, 0, 1, 1])).toThrow(/No class has the 5 rows/);
    expect(() => forwardFolds(30, 5, 5)).toThrow(/at least 36/);
    expect(() => stratifiedFolds([0, 1], 1)).toThrow(/fold count 1/);
  });
});

it('takes stretches that are few, distinct and end at the last row', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 500 }),
    fc.integer({ min: 1, max: 600 }),
    (rowCount, wanted) => {
      const rows = [...contiguousStretches(rowCount, wanted)];
      const steps = rows.slice(1).map((row, place) => row - rows[place]);
      expect(rows).toHaveLength(Math.min(rowCount, wanted));
      expect(rows[0]).toBeGreaterThanOrEqual(0);
      expect(rows.at(-1)).toBe(rowCount - 1);
      expect(steps.every((step) => step >= 1)).toBe(true);
      expect(steps.filter((step) => step > 1).length).toBeLessThan(8);
    },
  );
  fc.assert(property, { seed: 1 });
});

describe('successive halving', () => {
  const scores = [
    { a1: 5, a2: 4, a3: 3, b1: 2, b2: 1 },
    { a1: 6, a2: 6, b1: 9 },
  ];
  const run = (familyOf) =>
    successiveHalving({
      candidates: Object.keys(scores[0]),
      rounds: [
        { candidates: 5, index: 0 },
        { candidates: 2, index: 1 },
      ],
      score: async (entrants, { index }) => entrants.map((name) => scores[index][name]),
      familyOf,
    });

  it('promotes the best, and gives a tie to the earlier', async () => {
    const { winner, standings } = await run(() => '');
    expect(winner).toEqual({ candidate: 'a1', round: 1, score: 6 });
    expect(standings.map(({ round }) => round)).toEqual([1, 1, 0, 0, 0]);
  });

  it('keeps a place for a family that starts slowly', async () => {
    expect((await run((name) => name[0])).winner.candidate).toBe('b1');
  });
});
