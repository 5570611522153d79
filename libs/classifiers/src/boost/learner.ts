import { type Model, predict, train } from '@rangecast/boost';
import type { Dataset } from '../dataset.ts';
import type { Targets } from '../labels.ts';
import type { BoostModel, Learner, Progress } from '../model.ts';
import type { Params } from '../params/index.ts';

function fitBoost(
  data: Dataset,
  { classes, codes }: Targets,
  params: Params<'boost'>,
  progress: Progress,
): BoostModel {
  const settings = { ...params, objective: 'multi:softprob' as const, num_class: classes.length };
  const booster = train(data, codes, settings, { onProgress: progress });
  return { kind: 'boost', params, classes, feature_count: data.columns.length, booster };
}

/** The model as it was after `rounds` rounds. */
function firstRounds(booster: Model, rounds: number): Model {
  const offsets = booster.trees.offsets.subarray(0, rounds * booster.outputs + 1);
  return { ...booster, trees: { ...booster.trees, offsets } };
}

/** One long run of boosting holds every shorter one. */
export const boostLearner: Learner<'boost'> = {
  fit: fitBoost,
  scores: ({ booster }, data) => predict(booster, data),
  sharing: {
    key: (params) => ({ ...params, n_estimators: 0 }),
    scores(data, targets, variants, test, progress) {
      const n_estimators = Math.max(...variants.map((params) => params.n_estimators));
      const { booster } = fitBoost(data, targets, { ...variants[0], n_estimators }, progress);
      return variants.map((params) => predict(firstRounds(booster, params.n_estimators), test));
    },
  },
};
