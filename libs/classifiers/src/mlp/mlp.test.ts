import { withKernel } from '@rangecast/kernels';
import * as tf from '@tensorflow/tfjs';
import { describe, expect, it } from 'vitest';
import { classScores, fitClassifier } from '../index.ts';
import { largestGap, rowsOf, spiral } from '../rows.fixture.ts';
import { minimise } from './lbfgs.ts';
import { Network } from './network.ts';

const IN_TFJS = { tanh: tf.tanh, logistic: tf.sigmoid, relu: tf.relu, softmax: tf.softmax };

describe('the MLP', () => {
  // 413 rows are two whole tiles and a ragged one; the widths leave every remainder of two and three.
  it.each(
    Object.keys(IN_TFJS).flatMap((activation) =>
      [[21, 57], [5, 10, 1], []].map((sizes) => [activation, sizes]),
    ),
  )(
    'has the loss, gradients and probabilities of TensorFlow.js with %s and layers %j',
    (activation, hidden_layer_sizes) => {
      const { data, labels } = spiral(413, { classes: [0, 1, 2] });
      const alpha = 0.5;
      const model = fitClassifier('mlp', data, labels, { activation, hidden_layer_sizes, max_iter: 3 });
      const ours = withKernel('mlp', (kernel) => {
        const network = new Network(kernel, model.layers, activation, data);
        const loss = network.measureLoss(kernel.copyIn(Uint8Array.from(labels)), alpha);
        return {
          loss,
          gradients: network.toLayers(network.gradients).flatMap(({ weights, biases }) => [weights, biases]),
        };
      });

      const tensors = model.layers.flatMap(({ weights, biases }) => [
        tf.tensor2d(weights, [weights.length / biases.length, biases.length]),
        tf.tensor1d(biases),
      ]);
      const logits = (values) =>
        model.layers.reduce(
          (input, _, layer) =>
            (layer === 0 ? input : IN_TFJS[activation](input))
              .matMul(values[2 * layer])
              .add(values[2 * layer + 1]),
          tf.tensor2d(rowsOf(data)),
        );
      const { value, grads } = tf.valueAndGrads((...values) => {
        const squares = values.filter((_, place) => place % 2 === 0).map((weights) => weights.square().sum());
        const likelihood = tf.logSoftmax(logits(values)).mul(tf.oneHot(labels, 3)).sum();
        return tf
          .addN(squares)
          .mul(alpha / 2)
          .sub(likelihood);
      })(tensors);

      // Sums over 413 rows, in 32-bit floats on both sides.
      expect(ours.loss).toBeCloseTo(value.dataSync()[0], 2);
      grads.forEach((gradient, place) =>
        expect(largestGap(ours.gradients[place], gradient.dataSync())).toBeLessThan(3e-4),
      );
      expect(largestGap(classScores(model, data), tf.softmax(logits(tensors)).dataSync())).toBeLessThan(2e-6);
    },
  );

  it('refuses to return a network that diverged', () => {
    const { data, labels } = spiral(400);
    const params = { solver: 'sgd', learning_rate_init: 1e12, hidden_layer_sizes: [8, 8] };
    expect(() => fitClassifier('mlp', data, labels, params)).toThrow(/diverged/);
  });
});

describe('L-BFGS', () => {
  it("finds the bottom of Rosenbrock's valley in a few dozen evaluations", () => {
    let evaluations = 0;
    const valley = (position) => {
      const [x, y] = position;
      evaluations++;
      const gradient = Float64Array.of(-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x));
      return { position, value: (1 - x) ** 2 + 100 * (y - x * x) ** 2, gradient };
    };
    const { position } = minimise(valley, Float64Array.of(-1.2, 1), { max_iter: 200, tol: 1e-8 }, () => {});
    expect(largestGap(position, [1, 1])).toBeLessThan(1e-3);
    expect(evaluations).toBeLessThan(80);
  });
});
