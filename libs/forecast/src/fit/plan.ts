import type { Params } from '@rangecast/boost';
import type { SplitShares } from '@rangecast/evaluation';
import type { TargetWindow } from '@rangecast/features';

export interface AnchoredParams {
  n_estimators: number;
  max_depth: number;
  learning_rate: number;
  /** The fewest independent windows that a leaf may hold. */
  min_leaf_windows: number;
  /** A split must gain this many times what noise gains on average. */
  min_split_score: number;
  /** How many independent windows the built-in priors count for. */
  prior_windows: number;
}

export type RecipeChoice =
  { recipe: 'standard'; params: Params } | { recipe: 'anchored'; params: AnchoredParams };

export type Thresholds = Record<'high_mae' | 'high_rmse' | 'low_mae' | 'low_rmse', number>;

/** Everything but the rows that decides one horizon's models. */
export type FitPlan = RecipeChoice & {
  window: TargetWindow;
  shares: SplitShares;
  interval_level: number;
  thresholds: Thresholds;
};

export const DEFAULT_PARAMS = {
  standard: {
    objective: 'reg:squarederror',
    n_estimators: 100,
    max_depth: 6,
    learning_rate: 0.1,
    subsample: 0.8,
    colsample_bytree: 0.8,
    min_child_weight: 1,
    random_state: 42,
    n_jobs: -1,
  } satisfies Params,
  anchored: {
    n_estimators: 30,
    max_depth: 3,
    learning_rate: 0.1,
    min_leaf_windows: 30,
    min_split_score: 3,
    prior_windows: 60,
  } satisfies AnchoredParams,
};

/** For 5-minute candles. */
export const DEFAULT_THRESHOLDS: Thresholds = {
  high_mae: 0.02,
  high_rmse: 0.025,
  low_mae: 0.02,
  low_rmse: 0.03,
};
