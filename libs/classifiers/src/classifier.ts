import { parseOptions, RangecastError } from '@rangecast/errors';
import { checkDataset, type Dataset } from './dataset.ts';
import { bestClasses, type Labels, targetsOf } from './labels.ts';
import { learnerOf } from './learners.ts';
import type { Classifier, ModelOf, Progress } from './model.ts';
import { type ClassifierKind, type Params, type ParamsInput, paramsSchemas } from './params/index.ts';

export interface FitOptions {
  /** Called with the share done, from 0 to 1. Fitting is synchronous, and stops if this throws. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

export function progressOf({ onProgress, signal }: FitOptions): Progress {
  const checkSignal = (): void => {
    if (signal?.aborted)
      throw new RangecastError('cancelled', 'Fitting was cancelled.', { cause: signal.reason });
  };
  checkSignal();
  return (fraction) => {
    onProgress?.(fraction);
    checkSignal();
  };
}

/** Checks parameters and fills in the defaults. */
export function parseParams<Kind extends ClassifierKind>(kind: Kind, params: unknown = {}): Params<Kind> {
  learnerOf(kind);
  return parseOptions(paramsSchemas[kind], params, `the ${kind} parameters`) as Params<Kind>;
}

/** The same rows and parameters always give the same model. */
export function fitClassifier<Kind extends ClassifierKind>(
  kind: Kind,
  data: Dataset,
  labels: Labels,
  params?: ParamsInput<Kind>,
  options: FitOptions = {},
): ModelOf<Kind> {
  const parsed = parseParams(kind, params);
  const model = learnerOf(kind).fit(data, targetsOf({ data, labels }), parsed, progressOf(options));
  options.onProgress?.(1);
  return model;
}

/** [row][class], in the order of `model.classes`: an SVM's votes, or the other models' probabilities. */
export function classScores(model: Classifier, data: Dataset): Float32Array {
  if (checkDataset(data, model.feature_count) === 0) return new Float32Array();
  return learnerOf(model.kind).scores(model, data);
}

/** One label a row. */
export function classify(model: Classifier, data: Dataset): Int32Array {
  return bestClasses(classScores(model, data), model.classes);
}
