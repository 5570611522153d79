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

/** Shrinks a gradient sum toward zero by the L1 penalty. */
export function shrink(gradient: f64): f64 {
  return copysign(max(abs(gradient) - Settings.alpha, 0), gradient);
}

/** The value that minimises a node's loss, before the learning rate. */
export function bestWeight(gradient: f64, hessian: f64): f64 {
  return hessian > 0 ? -shrink(gradient) / (hessian + Settings.lambda) : 0;
}
