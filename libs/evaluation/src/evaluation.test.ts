import { gaussian, seededRandom } from '@rangecast/kernels';
import { hasPeers, runPeer } from '@rangecast/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  bestMultiple,
  bootstrapSums,
  intervalScore,
  median,
  pinballLoss,
  quantiles,
  scoreRegression,
  splitByTime,
} from './index.ts';

const shares = { validation_split: 0.1, test_split: 0.2 };
const smallNumbers = fc.integer({ min: -20, max: 20 });

test('500 samples split into 350, 50 and 100 rows, with a gap before each later part', () => {
  expect(splitByTime(500, 72, shares)).toEqual({ train: [0, 350], validation: [422, 472], test: [544, 644] });
});

test('the median equals the middle of the sorted values', () => {
  fc.assert(
    fc.property(fc.array(smallNumbers, { minLength: 1, maxLength: 200, size: 'max' }), (values) => {
      expect(median(values)).toBe(quantiles(values, [0.5])[0]);
    }),
  );
});

test('no other multiple has less absolute error than the best one', () => {
  const rows = fc.array(fc.tuple(smallNumbers, fc.integer({ min: 1, max: 9 })), {
    minLength: 1,
    maxLength: 80,
    size: 'max',
  });
  fc.assert(
    fc.property(rows, (pairs) => {
      const error = (multiple) => pairs.reduce((sum, [y, scale]) => sum + Math.abs(y - multiple * scale), 0);
      const least = Math.min(...pairs.map(([y, scale]) => error(y / scale)));
      const found = bestMultiple(
        pairs.map(([y]) => y),
        pairs.map(([, scale]) => scale),
      );
      expect(error(found)).toBeCloseTo(least, 9);
    }),
  );
  expect(bestMultiple([1, 2], [0, 0])).toBeUndefined();
});

test('R² is null when the actual values are constant', () => {
  expect(scoreRegression([0.1, 0.1, 0.1], [0.1, 0.2, 0.3]).r2).toBeNull();
});

test('the interval score is the scaled pinball loss of its two bounds', () => {
  for (const actual of [-3, 1.5, 7]) {
    const pinball = pinballLoss(actual, 1, 0.1) + pinballLoss(actual, 2, 0.9);
    expect(intervalScore(actual, 1, 2, 0.8)).toBeCloseTo(pinball / 0.1, 10);
  }
});

test('bootstrap intervals hold the true mean of a dependent series about nine times in ten', () => {
  const random = seededRandom(7);
  let held = 0;
  for (let trial = 0; trial < 200; trial++) {
    let level = 0;
    const periods = Array.from({ length: 300 }, () =>
      Float64Array.of(1, (level = 0.5 * level + gaussian(random))),
    );
    const [low, high] = bootstrapSums(periods, ([count, sum]) => ({ mean: sum / count })).mean.ci;
    if (low < 0 && high > 0) held++;
  }
  // Resampling single periods would hold it in 74% of trials.
  expect(held / 200).toBeGreaterThan(0.86);
  expect(held / 200).toBeLessThan(0.99);
});

describe.skipIf(!hasPeers)('against scikit-learn and NumPy', () => {
  test('scores and quantiles agree', () => {
    const random = seededRandom(3);
    const actual = Array.from({ length: 501 }, () => gaussian(random));
    const forecast = actual.map((value) => value / 2 + gaussian(random));
    const theirs = runPeer('regression_scores.py', { actual, forecast, probability: 0.9 });
    const ours = {
      ...scoreRegression(actual, forecast),
      pinball: actual.reduce((sum, y, row) => sum + pinballLoss(y, forecast[row], 0.9), 0) / actual.length,
      quantile: quantiles(actual, [0.9])[0],
    };
    for (const name of Object.keys(ours)) expect(ours[name], name).toBeCloseTo(theirs[name], 12);
  });
});
