// Gradients of each loss at the current margins, with XGBoost's arithmetic.

import { Floats } from './arrays';
import { Dataset } from './dataset';
import { Gradients } from './gradients';

const SMALLEST_HESSIAN: f32 = 1e-16;

/** What is being fitted. `weights` holds a weight for each training row, padded with zeros to whole vectors. */
export class Target {
  static labels: usize;
  static weights: usize;
  static margins: usize;
  static isWeighted: bool;
}

export function setTarget(labels: usize, weights: usize, isWeighted: bool, margins: usize): void {
  Target.labels = labels;
  Target.weights = weights;
  Target.margins = margins;
  Target.isWeighted = isWeighted;
}

function errorsAt(at: usize): v128 {
  return f32x4.sub(v128.load(Target.margins + at), v128.load(Target.labels + at));
}

function storeWithUnitHessians(at: usize, gradients: v128): void {
  const weights = v128.load(Target.weights + at);
  v128.store(Gradients.gradients + at, f32x4.mul(gradients, weights));
  v128.store(Gradients.hessians + at, weights);
}

export function squaredErrorGradients(): void {
  for (let at: usize = 0, end = Gradients.bytes(); at < end; at += 16)
    storeWithUnitHessians(at, errorsAt(at));
}

/** For losses made of two straight lines: the gradient where the margin is under, at and over the label. */
export function slopeGradients(under: f32, equal: f32, over: f32): void {
  const zero = f32x4.splat(0);
  for (let at: usize = 0, end = Gradients.bytes(); at < end; at += 16) {
    const errors = errorsAt(at);
    const notUnder = v128.bitselect(f32x4.splat(over), f32x4.splat(equal), f32x4.gt(errors, zero));
    storeWithUnitHessians(at, v128.bitselect(f32x4.splat(under), notUnder, f32x4.lt(errors, zero)));
  }
}

function storeFromProbability(row: i32, probability: f32, label: f32, curvature: f32): void {
  const weight = Floats.get(Target.weights, row);
  const hessian = max(curvature * probability * (1 - probability), SMALLEST_HESSIAN);
  Floats.set(Gradients.gradients, row, (probability - label) * weight);
  Floats.set(Gradients.hessians, row, hessian * weight);
}

export function logisticGradients(): void {
  for (let row = 0; row < Dataset.trainingRows; row++) {
    const probability = <f32>1 / (1 + Mathf.exp(-Floats.get(Target.margins, row)));
    storeFromProbability(row, probability, Floats.get(Target.labels, row), 1);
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
      <f32>(Floats.get(Target.labels, row) == label),
      2,
    );
}
