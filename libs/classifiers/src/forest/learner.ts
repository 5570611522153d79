import type { Learner } from '../model.ts';
import { depthLimit, featuresPerSplit, fitForest } from './fit.ts';
import { forestShares } from './votes.ts';

/** One deep, large forest holds every smaller one, except that a tree's weight depends on its depth. */
export const forestLearner: Learner<'forest'> = {
  fit: fitForest,
  scores: (model, data) => forestShares(model, data, [model.params])[0],
  sharing: {
    key: (params, featureCount) => ({
      ...params,
      n_estimators: 0,
      max_depth: params.voting === 'weighted' ? params.max_depth : 0,
      max_features: featuresPerSplit(params, featureCount),
    }),
    scores(data, targets, variants, test, progress) {
      const largest = {
        ...variants[0],
        n_estimators: Math.max(...variants.map(({ n_estimators }) => n_estimators)),
        max_depth: Math.max(...variants.map(depthLimit)),
      };
      return forestShares(fitForest(data, targets, largest, progress), test, variants);
    },
  },
};
