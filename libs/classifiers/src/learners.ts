import { RangecastError } from '@rangecast/errors';
import type { Dataset } from './dataset.ts';
import type { Targets } from './labels.ts';
import { fitMlp } from './mlp/fit.ts';
import { mlpProbabilities } from './mlp/network.ts';
import type { ModelOf, Progress } from './model.ts';
import { CLASSIFIER_KINDS, type ClassifierKind, type Params } from './params/index.ts';
import { fitSvms } from './svm/fit.ts';
import { svmVotes } from './svm/votes.ts';

/** What each kind of classifier provides. Its data has been checked, and has at least one row. */
export interface Learner<Kind extends ClassifierKind> {
  fit(data: Dataset, targets: Targets, params: Params<Kind>, progress: Progress): ModelOf<Kind>;
  /** [row][class]. The highest wins. */
  scores(model: ModelOf<Kind>, data: Dataset): Float32Array;
  /** Present where one fit can answer for several sets of parameters. */
  sharing?: {
    /** Equal for parameters that can share a fit. */
    key(params: Params<Kind>, featureCount: number): unknown;
    scores(
      data: Dataset,
      targets: Targets,
      variants: Params<Kind>[],
      test: Dataset,
      progress: Progress,
    ): Float32Array[];
  };
}

const learners: { [Kind in ClassifierKind]?: Learner<Kind> } = {
  svm: {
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
  },
  mlp: { fit: fitMlp, scores: mlpProbabilities },
};

export function learnerOf<Kind extends ClassifierKind>(kind: Kind): Learner<Kind> {
  if (!Object.hasOwn(learners, kind))
    throw new RangecastError(
      'invalid_input',
      `Invalid classifier ${JSON.stringify(kind)}: expected ${CLASSIFIER_KINDS.join(', ')}.`,
    );
  return learners[kind]!;
}
