import { mix } from './sampling';

/** The parameters of the fit, under XGBoost's names. */
export class Settings {
  static maxDepth: i32;
  static eta: f32;
  static lambda: f64;
  static alpha: f64;
  static gamma: f64;
  static minChildWeight: f64;
  static subsample: f64;
  static colsample: f32;
  static seed: u64;
  /** Leaves are refitted to this quantile of their residuals, unless it is NaN. */
  static leafQuantile: f64;
}

export function setSettings(
  maxDepth: i32,
  eta: f32,
  lambda: f32,
  alpha: f32,
  gamma: f32,
  minChildWeight: f32,
  subsample: f64,
  colsample: f32,
  seed: f64,
  leafQuantile: f32,
): void {
  Settings.maxDepth = maxDepth;
  Settings.eta = eta;
  Settings.lambda = lambda;
  Settings.alpha = alpha;
  Settings.gamma = gamma;
  Settings.minChildWeight = minChildWeight;
  Settings.subsample = subsample;
  Settings.colsample = colsample;
  Settings.seed = mix(<u64>(<i64>seed));
  Settings.leafQuantile = leafQuantile;
}

/** Shrinks a gradient sum toward zero by the L1 penalty. */
export function shrink(gradient: f64): f64 {
  return copysign(max(abs(gradient) - Settings.alpha, 0), gradient);
}

/** The value that minimises a node's loss, before the learning rate. */
export function bestWeight(gradient: f64, hessian: f64): f64 {
  return hessian > 0 ? -shrink(gradient) / (hessian + Settings.lambda) : 0;
}
