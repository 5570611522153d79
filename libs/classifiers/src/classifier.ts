import { parseOptions, RangecastError } from '@rangecast/errors';
import { checkDataset, type Dataset } from './dataset.ts';
import { bestClasses, encodeLabels, type Labels } from './labels.ts';
import type { Classifier } from './model.ts';
import { type ClassifierKind, type ParamsInput, svmParamsSchema } from './params/index.ts';
import { fitSvms } from './svm/fit.ts';
import { svmVotes } from './svm/votes.ts';

export interface FitOptions {
  /** Called with the share done, from 0 to 1. Fitting is synchronous, and stops if this throws. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

export function fitClassifier<Kind extends ClassifierKind>(
  kind: Kind,
  data: Dataset,
  labels: Labels,
  params?: ParamsInput<Kind>,
  { onProgress, signal }: FitOptions = {},
): Classifier {
  const targets = encodeLabels(labels, checkDataset(data));
  if (kind !== 'svm') throw new RangecastError('unsupported_model', `There is no ${kind} classifier.`);
  return fitSvms(data, targets, [parseOptions(svmParamsSchema, params ?? {})], (fraction) => {
    signal?.throwIfAborted();
    onProgress?.(fraction);
  })[0];
}

export function classify(model: Classifier, data: Dataset): Int32Array {
  if (checkDataset(data, model.feature_count) === 0 || model.kind !== 'svm') return new Int32Array();
  return bestClasses(svmVotes(model, data), model.classes);
}
