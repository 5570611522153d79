import * as z from 'zod';
import { OBJECTIVES } from '../model.ts';

const rounds = z.int().min(1).max(100_000);
const rate = z.number().gt(0).max(1);
const penalty = z.number().min(0).max(1e30);
const seed = z.int();

/** XGBoost's parameters, each optional. The defaults are XGBoost's, and are applied when training. */
export const paramsSchema = z
  .strictObject({
    objective: z.enum(OBJECTIVES),
    n_estimators: rounds,
    max_depth: z.int().min(1).max(64),
    learning_rate: rate,
    subsample: rate,
    colsample_bytree: rate,
    min_child_weight: penalty,
    reg_lambda: penalty,
    reg_alpha: penalty,
    gamma: penalty,
    max_bin: z.int().min(2).max(256),
    random_state: seed,
    quantile_alpha: z.number().gt(0).lt(1),
    num_class: z.int().min(2).max(1000),
    base_score: z.number().min(-1e30).max(1e30),
    early_stopping_rounds: rounds,
    // XGBoost's other names for the same things.
    num_boost_round: rounds,
    eta: rate,
    lambda: penalty,
    alpha: penalty,
    min_split_loss: penalty,
    seed,
    // Accepted so that XGBoost settings can be pasted in. They change nothing.
    n_jobs: z.int(),
    nthread: z.int(),
    tree_method: z.enum(['hist', 'auto']),
  })
  .partial();

export type Params = z.infer<typeof paramsSchema>;
