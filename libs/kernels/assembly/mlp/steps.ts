// The stochastic solvers' updates, as scikit-learn makes them. `share` is one over the batch's rows.

import { gradients, parameterBytes, parameters } from './network';

class Lanes {
  /** The state of an unused unit decays for ever, and arithmetic on denormal numbers is slow. */
  @inline static storeOrZero(at: usize, values: v128): void {
    v128.store(at, v128.andnot(values, f32x4.lt(f32x4.abs(values), f32x4.splat(1e-25))));
  }

  @inline static mix(left: v128, leftShare: f32, right: v128, rightShare: f32): v128 {
    return f32x4.add(f32x4.mul(left, f32x4.splat(leftShare)), f32x4.mul(right, f32x4.splat(rightShare)));
  }
}

/** Nesterov's momentum. */
export function stepSgd(velocities: usize, share: f32, rate: f32, momentum: f32): void {
  for (let at = 0; at < parameterBytes; at += 16) {
    const gradient = v128.load(gradients + at);
    const velocity = Lanes.mix(v128.load(velocities + at), momentum, gradient, -rate * share);
    Lanes.storeOrZero(velocities + at, velocity);
    const change = Lanes.mix(velocity, momentum, gradient, -rate * share);
    Lanes.storeOrZero(parameters + at, f32x4.add(v128.load(parameters + at), change));
  }
}

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;

/** `step` counts from 1. */
export function stepAdam(means: usize, squares: usize, share: f32, rate: f64, step: f64): void {
  const correction = Math.sqrt(1 - Math.pow(SQUARE_DECAY, step)) / (1 - Math.pow(MEAN_DECAY, step));
  const rates = f32x4.splat(<f32>(rate * correction));
  for (let at = 0; at < parameterBytes; at += 16) {
    const gradient = f32x4.mul(v128.load(gradients + at), f32x4.splat(share));
    const mean = Lanes.mix(v128.load(means + at), MEAN_DECAY, gradient, 1 - MEAN_DECAY);
    const square = Lanes.mix(
      v128.load(squares + at),
      SQUARE_DECAY,
      f32x4.mul(gradient, gradient),
      1 - SQUARE_DECAY,
    );
    Lanes.storeOrZero(means + at, mean);
    Lanes.storeOrZero(squares + at, square);
    const change = f32x4.div(f32x4.mul(rates, mean), f32x4.add(f32x4.sqrt(square), f32x4.splat(1e-8)));
    Lanes.storeOrZero(parameters + at, f32x4.sub(v128.load(parameters + at), change));
  }
}
