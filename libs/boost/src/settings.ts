import { RangecastError } from '@rangecast/errors';
import type { Objective } from './model.ts';
import type { Params } from './params/index.ts';

const DEFAULTS = {
  objective: 'reg:squarederror' as Objective,
  n_estimators: 100,
  max_depth: 6,
  learning_rate: 0.3,
  subsample: 1,
  colsample_bytree: 1,
  min_child_weight: 1,
  reg_lambda: 1,
  reg_alpha: 0,
  gamma: 0,
  max_bin: 256,
  random_state: 0,
};

const ALIASES: Record<string, string> = {
  num_boost_round: 'n_estimators',
  eta: 'learning_rate',
  lambda: 'reg_lambda',
  alpha: 'reg_alpha',
  min_split_loss: 'gamma',
  seed: 'random_state',
};

/** Parameters under their main names, with defaults filled in. */
export type Settings = Params & typeof DEFAULTS;

export function refuseInput(message: string): never {
  throw new RangecastError('invalid_input', message);
}

/** Renames aliases, so that two sets of parameters can be merged. */
export function withMainNames(params: Params): Params {
  const renamed: Record<string, unknown> = {};
  for (const [given, value] of Object.entries(params)) {
    if (value === undefined) continue;
    const name = ALIASES[given] ?? given;
    if (name in renamed && renamed[name] !== value)
      refuseInput(
        `The parameter ${name} is given twice, under two of its names, with different values. Keep one.`,
      );
    renamed[name] = value;
  }
  return renamed;
}

export function resolveSettings(params: Params): Settings {
  const settings = { ...DEFAULTS, ...withMainNames(params) };
  const { objective, quantile_alpha, num_class, base_score = 0.5 } = settings;
  if (objective === 'reg:quantileerror' && quantile_alpha === undefined)
    refuseInput('The objective reg:quantileerror needs quantile_alpha, such as 0.9.');
  if (objective !== 'multi:softprob' && num_class !== undefined)
    refuseInput(`num_class is for the objective multi:softprob, not ${objective}. Change one of them.`);
  if (objective === 'binary:logistic' && !(Math.fround(base_score) > 0 && Math.fround(base_score) < 1))
    refuseInput(`Invalid base_score ${base_score}: binary:logistic needs a probability between 0 and 1.`);
  return settings;
}
