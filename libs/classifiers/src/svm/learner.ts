import type { Learner } from '../model.ts';
import { fitSvms } from './fit.ts';
import { svmVotes } from './votes.ts';

/** Machines of one gamma share their clustered rows, and each C starts from the solution of the one below. */
export const svmLearner: Learner<'svm'> = {
  fit: (data, targets, params, progress) => fitSvms(data, targets, [params], progress)[0],
  scores: svmVotes,
  sharing: {
    key: (params) => ({ ...params, C: 0 }),
    scores(data, targets, variants, test, progress) {
      const rising = variants.toSorted((left, right) => left.C - right.C);
      const models = fitSvms(data, targets, rising, progress);
      return variants.map((params) => svmVotes(models[rising.indexOf(params)], test));
    },
  },
};
