import { hasPeers, runPeer } from '@rangecast/testing';
import { describe, expect, it } from 'vitest';
import { applyPca, applyScaler, classify, fitClassifier, fitPca, fitScaler } from './index.ts';
import { agreement, largestGap, peerRequest, spiral } from './rows.fixture.ts';

const train = spiral(1500);
const test = spiral(5000, { seed: 2 });
const askPeer = (jobs, rows = train, testRows = test) =>
  runPeer('classifiers.py', peerRequest(rows, testRows, jobs));

describe.skipIf(!hasPeers)('beside scikit-learn', () => {
  it('scales and projects alike, with a constant column and mixed units', () => {
    const mixed = ({
      data: {
        columns: [a, b, c, d],
      },
      labels,
    }) => ({
      data: {
        columns: [
          a.map((value) => 1e6 + value),
          b.map((value, row) => 1e-5 * (value + a[row])),
          c.map(() => 0.1),
          d.map((value, row) => value - 2 * a[row] + c[row]),
        ],
      },
      labels,
    });
    const [peer] = askPeer([{ job: 'preprocess' }], mixed(train), mixed(test));
    const scaler = fitScaler(mixed(train).data);
    const pca = fitPca(applyScaler(scaler, mixed(train).data));
    expect(largestGap(scaler.scale, peer.scale)).toBeLessThan(1e-9);
    expect(largestGap(pca.eigenvalues, peer.eigenvalues)).toBeLessThan(1e-9);
    applyPca(pca, applyScaler(scaler, mixed(test).data), 3).columns.forEach((column, component) =>
      expect(largestGap(column, peer.projected[component])).toBeLessThan(1e-7),
    );
  });

  it("makes the SVM's predictions, and comes within 0.015 of the forest's and the MLP's accuracy", () => {
    const jobs = [
      ...[{}, { gamma: 'auto', C: 0.1 }, { C: 10, gamma: 10 }, { C: 500, gamma: 0.1 }].map((params) => ({
        kind: 'svm',
        params,
      })),
      { kind: 'forest', params: {} },
      { kind: 'forest', params: { max_depth: 8, criterion: 'entropy' } },
      { kind: 'mlp', params: { hidden_layer_sizes: [10, 21] } },
      { kind: 'mlp', params: { hidden_layer_sizes: [5, 10], solver: 'lbfgs', activation: 'tanh' } },
    ];
    askPeer(jobs.map((job) => ({ job: 'fit', ...job }))).forEach((peer, place) => {
      const { kind, params } = jobs[place];
      const labels = classify(fitClassifier(kind, train.data, train.labels, params), test.data);
      if (kind === 'svm') expect(agreement(labels, peer.labels)).toBeGreaterThan(0.998);
      else
        expect(Math.abs(agreement(test.labels, labels) - agreement(test.labels, peer.labels))).toBeLessThan(
          0.015,
        );
    });
  });

  it('takes the same steps by SGD and Adam from the same start, and stops at the same epoch', () => {
    const shape = {
      hidden_layer_sizes: [5, 7],
      activation: 'tanh',
      shuffle: false,
      alpha: 0.1,
      max_iter: 40,
    };
    const runs = [
      { solver: 'adam' },
      { solver: 'adam', activation: 'logistic', batch_size: 333, tol: 0.01, n_iter_no_change: 3 },
      { solver: 'sgd', activation: 'relu' },
      { solver: 'sgd', learning_rate: 'invscaling', learning_rate_init: 0.1, momentum: 0.5 },
      { solver: 'sgd', learning_rate: 'adaptive', tol: 0.05, n_iter_no_change: 2 },
    ].map((params) => ({ ...shape, ...params }));
    const jobs = runs.map((params) => {
      // L-BFGS returns its starting weights when the tolerance is already met.
      const { layers } = fitClassifier('mlp', train.data, train.labels, {
        ...params,
        solver: 'lbfgs',
        tol: 1e9,
      });
      return {
        job: 'descend',
        params,
        layers: layers.map(({ weights, biases }) => ({ weights: [...weights], biases: [...biases] })),
      };
    });
    askPeer(jobs).forEach((peer, place) => {
      const model = fitClassifier('mlp', train.data, train.labels, runs[place]);
      expect(model.iterations).toBe(peer.iterations);
      expect(model.loss).toBeCloseTo(peer.loss, 4);
      model.layers.forEach(({ weights }, layer) =>
        expect(largestGap(weights, peer.weights[layer])).toBeLessThan(1e-4),
      );
    });
  });
});
