import { RangecastError } from '@rangecast/errors';
import { boostLearner } from './boost/learner.ts';
import { forestLearner } from './forest/learner.ts';
import { fitMlp } from './mlp/fit.ts';
import { mlpProbabilities } from './mlp/network.ts';
import type { Learner } from './model.ts';
import { CLASSIFIER_KINDS, type ClassifierKind } from './params/index.ts';
import { svmLearner } from './svm/learner.ts';

const learners: { [Kind in ClassifierKind]: Learner<Kind> } = {
  svm: svmLearner,
  mlp: { fit: fitMlp, scores: mlpProbabilities },
  forest: forestLearner,
  boost: boostLearner,
};

export function learnerOf<Kind extends ClassifierKind>(kind: Kind): Learner<Kind> {
  if (!CLASSIFIER_KINDS.includes(kind))
    throw new RangecastError(
      'invalid_input',
      `Invalid classifier ${JSON.stringify(kind)}: expected one of ${CLASSIFIER_KINDS.join(', ')}.`,
    );
  return learners[kind];
}
