import type { Model } from './model.ts';

/**
 * Each feature's share of the gain, in the model's order of features. `total_gain` counts all of a feature's
 * splits. `gain` is their mean, as in `feature_importances_` of XGBoost's scikit-learn classes.
 */
export function gainImportance(model: Model, type: 'gain' | 'total_gain' = 'gain'): number[] {
  const { left, feature, gain } = model.trees;
  const totals = new Array<number>(model.num_feature).fill(0);
  const splits = new Int32Array(model.num_feature);
  for (let node = 0; node < left.length; node++) {
    if (left[node] < 0) continue;
    totals[feature[node]] += gain[node];
    splits[feature[node]]++;
  }
  const scores = type === 'gain' ? totals.map((total, index) => total / (splits[index] || 1)) : totals;
  const sum = scores.reduce((total, score) => total + score, 0);
  return scores.map((score) => score / (sum || 1));
}
