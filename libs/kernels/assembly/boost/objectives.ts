// Gradients of each loss at the current margins, with XGBoost's arithmetic.

import { Exponential } from '../exponential';
import { softmaxLines } from '../softmax';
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
  learner.hasUnitHessians = !learner.isWeighted;
  for (let at: usize = 0, end = Learner.arrayBytes(); at < end; at += 16)
    storeWithUnitHessians(at, errorsAt(at));
}

/** For losses made of two straight lines: the gradient where the margin is under, at and over the label. */
export function slopeGradients(under: f32, equal: f32, over: f32): void {
  learner.hasUnitHessians = !learner.isWeighted;
  const zero = f32x4.splat(0);
  for (let at: usize = 0, end = Learner.arrayBytes(); at < end; at += 16) {
    const errors = errorsAt(at);
    const notUnder = v128.bitselect(f32x4.splat(over), f32x4.splat(equal), f32x4.gt(errors, zero));
    storeWithUnitHessians(at, v128.bitselect(f32x4.splat(under), notUnder, f32x4.lt(errors, zero)));
  }
}

class Probabilities {
  @inline static store(at: usize, probabilities: v128, labels: v128, curvature: f32): void {
    const weights = v128.load(learner.weights + at);
    const spread = f32x4.mul(probabilities, f32x4.sub(f32x4.splat(1), probabilities));
    const hessians = f32x4.pmax(f32x4.mul(f32x4.splat(curvature), spread), f32x4.splat(SMALLEST_HESSIAN));
    v128.store(learner.gradients + at, f32x4.mul(f32x4.sub(probabilities, labels), weights));
    v128.store(learner.hessians + at, f32x4.mul(hessians, weights));
  }
}

export function logisticGradients(): void {
  for (let at: usize = 0, end = Learner.arrayBytes(); at < end; at += 16) {
    const halvings = f32x4.mul(v128.load(learner.margins + at), f32x4.splat(-Mathf.LOG2E));
    const probabilities = Exponential.logistic(f32x4.pmax(halvings, f32x4.splat(-60)));
    Probabilities.store(at, probabilities, v128.load(learner.labels + at), 1);
  }
}

/** Margins and probabilities are laid out as [class][row], with `stride` rows to a class. */
export function softmax(margins: usize, probabilities: usize, classes: i32, stride: i32): void {
  softmaxLines(margins, probabilities, classes, stride << 2, <i32>Learner.arrayBytes());
}

export function softmaxGradients(probabilities: usize, label: f32): void {
  for (let at: usize = 0, end = Learner.arrayBytes(); at < end; at += 16) {
    const isLabel = f32x4.eq(v128.load(learner.labels + at), f32x4.splat(label));
    Probabilities.store(at, v128.load(probabilities + at), v128.and(isLabel, f32x4.splat(1)), 2);
  }
}
