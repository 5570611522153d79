/** The loss that the true `probability` quantile minimises. */
export function pinballLoss(actual: number, quantile: number, probability: number): number {
  return (actual - quantile) * (actual >= quantile ? probability : probability - 1);
}

/** Winkler's score: the interval's width plus a penalty for a miss. Lower is better. */
export function intervalScore(actual: number, lower: number, upper: number, level: number): number {
  return upper - lower + (2 / (1 - level)) * Math.max(0, lower - actual, actual - upper);
}

/** The share of a baseline's loss that a model avoids. Null when the baseline has none to avoid. */
export function skill(loss: number, baselineLoss: number): number | null {
  return baselineLoss > 0 ? 1 - loss / baselineLoss : null;
}
