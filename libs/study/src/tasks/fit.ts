import {
  type Classifier,
  type ClassifierKind,
  classify,
  fitClassifier,
  type ParamsInput,
} from '@rangecast/classifiers';
import { defineTask } from '@rangecast/compute';
import type { TestScores } from '../result.ts';
import { scoreCalls } from '../scoring.ts';
import type { Prepared } from './prepare.ts';

export interface FitInput extends Pick<Prepared, 'train' | 'test' | 'outcomes'> {
  kind: ClassifierKind;
  params: ParamsInput;
}

export interface Fitted {
  classifier: Classifier;
  scores: TestScores;
  timings_ms: { fit: number; predict: number };
}

export const msSince = (start: number): number => Math.round(10 * (performance.now() - start)) / 10;

export const fitTask = defineTask({
  name: 'study.fit',
  run({ kind, params, train, test, outcomes }: FitInput, context): Fitted {
    const fitStart = performance.now();
    const classifier = fitClassifier(kind, train.data, train.labels, params, {
      onProgress: (fraction) => context.progress(fraction),
    });
    const fit = msSince(fitStart);
    const predictStart = performance.now();
    const calls = classify(classifier, test.data);
    const predict = msSince(predictStart);
    return { classifier, scores: scoreCalls(outcomes, calls), timings_ms: { fit, predict } };
  },
});
