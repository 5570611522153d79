import { gaussian, seededRandom } from '@rangecast/kernels';
import { hasPeers, runPeer } from '@rangecast/testing';
import { describe, expect, it } from 'vitest';
import { ClusteredMean, scoreClassification } from './index.ts';

const labels = [-1, 0, 1];
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'number' ? +item.toFixed(12) : item)));

describe('scoreClassification', () => {
  it('scores a small example', () => {
    const scores = scoreClassification([-1, 0, 0, 0, 1, 1], [0, 0, 0, 1, 1, 1], labels);
    expect(scores.confusion).toEqual([
      [0, 1, 0],
      [0, 2, 1],
      [0, 0, 2],
    ]);
    expect(scores.accuracy).toBeCloseTo(4 / 6);
    expect(scores.balanced_accuracy).toBeCloseTo(5 / 9);
    expect(scores.classes[2]).toEqual({ label: 1, precision: 2 / 3, recall: 1, f1: 0.8, support: 2 });
  });

  it.skipIf(!hasPeers)('matches scikit-learn, also when a class is never seen or never called', () => {
    const random = seededRandom(1);
    const draw = (from) => Array.from({ length: 500 }, () => from[Math.floor(random() ** 2 * from.length)]);
    const sets = [labels, [0, 1], [0]];
    const cases = sets.flatMap((seen) =>
      sets.map((called) => ({ actual: draw(seen), predicted: draw(called), labels })),
    );
    const ours = cases.map(({ actual, predicted }) => scoreClassification(actual, predicted, labels));
    expect(rounded(ours)).toEqual(rounded(runPeer('classification_scores.py', cases)));
  });
});

describe('ClusteredMean', () => {
  it('covers the true mean 95 times in 100 when values repeat within a cluster', () => {
    const random = seededRandom(2);
    const trials = Array.from({ length: 2000 }, () => {
      const mean = new ClusteredMean();
      for (let cluster = 0; cluster < 15; cluster++) {
        const shared = gaussian(random);
        for (let row = 0; row < 8; row++) mean.add(cluster, shared);
      }
      return mean.estimate().interval;
    });
    const coverage = trials.filter(([low, high]) => low < 0 && high > 0).length / trials.length;
    expect(Math.abs(coverage - 0.95)).toBeLessThan(0.015);
  });

  it('gives no interval from a few clusters, and no mean from none', () => {
    const mean = new ClusteredMean();
    expect(mean.estimate()).toEqual({ count: 0, mean: null, interval: null });
    [1, 2, 6].forEach((value, cluster) => mean.add(cluster, value));
    expect(mean.estimate()).toEqual({ count: 3, mean: 3, interval: null });
  });
});
