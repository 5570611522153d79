// Gradients of each loss at the current margins, with XGBoost's arithmetic.

import { Floats } from './arrays';
import { Dataset } from './dataset';
import { Learner, learner } from './learner';

const SMALLEST_HESSIAN: f32 = 1e-16;

function errorsAt(at: usize): v128 {
  return f32x4.sub(v128.load(learner.margins + at), v128.load(learner.labels + at));
}

function storeWithUnitHessians(at: usize, gradients: v128): void {
  const weights = v128.load(learner.weights + at);
  v128.store(learner.gradients + at, f32x4.mul(gradients, weights));
  v128.store(learner.hessians + at, weights);
}

export function squaredErrorGradients(): void {
  for (let at: usize = 0, end = Learner.arrayBytes(); at < end; at += 16)
    storeWithUnitHessians(at, errorsAt(at));
}

/** For losses made of two straight lines: the gradient where the margin is under, at and over the label. */
export function slopeGradients(under: f32, equal: f32, over: f32): void {
  const zero = f32x4.splat(0);
  for (let at: usize = 0, end = Learner.arrayBytes(); at < end; at += 16) {
    const errors = errorsAt(at);
    const notUnder = v128.bitselect(f32x4.splat(over), f32x4.splat(equal), f32x4.gt(errors, zero));
    storeWithUnitHessians(at, v128.bitselect(f32x4.splat(under), notUnder, f32x4.lt(errors, zero)));
  }
}

function storeFromProbability(row: i32, probability: f32, label: f32, curvature: f32): void {
  const weight = Floats.get(learner.weights, row);
  const hessian = max(curvature * probability * (1 - probability), SMALLEST_HESSIAN);
  Floats.set(learner.gradients, row, (probability - label) * weight);
  Floats.set(learner.hessians, row, hessian * weight);
}

export function logisticGradients(): void {
  for (let row = 0; row < Dataset.trainingRows; row++) {
    const probability = <f32>1 / (1 + Mathf.exp(-Floats.get(learner.margins, row)));
    storeFromProbability(row, probability, Floats.get(learner.labels, row), 1);
  }
}

/** Margins and probabilities are laid out as [class][row], with `stride` rows to a class. */
export function softmax(margins: usize, probabilities: usize, classes: i32, stride: i32): void {
  for (let row = 0; row < Dataset.trainingRows; row++) {
    const end = row + classes * stride;
    let largest: f32 = -Infinity;
    for (let at = row; at < end; at += stride) largest = max(largest, Floats.get(margins, at));
    let total: f32 = 0;
    for (let at = row; at < end; at += stride) {
      const odds = Mathf.exp(Floats.get(margins, at) - largest);
      Floats.set(probabilities, at, odds);
      total += odds;
    }
    for (let at = row; at < end; at += stride)
      Floats.set(probabilities, at, Floats.get(probabilities, at) / total);
  }
}

export function softmaxGradients(probabilities: usize, label: f32): void {
  for (let row = 0; row < Dataset.trainingRows; row++)
    storeFromProbability(
      row,
      Floats.get(probabilities, row),
      <f32>(Floats.get(learner.labels, row) == label),
      2,
    );
}
