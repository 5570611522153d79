import { type Features, type Numbers, toFloats } from '@rangecast/boost';
import * as classifiers from '@rangecast/classifiers';
import type {
  Classifier,
  ClassifierKind,
  Column,
  Dataset,
  FitOptions,
  ModelOf,
  ParamsInput,
  Pca,
  Pipeline,
  Scaler,
} from '@rangecast/classifiers';
import * as tfjs from '@rangecast/classifiers/tfjs';
import { inlineExecutor } from '@rangecast/compute';
import { RangecastError } from '@rangecast/errors';
import * as evaluation from '@rangecast/evaluation/search';
import * as search from '@rangecast/study/search';

export type { Features, Numbers } from '@rangecast/boost';
export {
  type Classifier,
  type ClassifierKind,
  decode,
  encode,
  type FitOptions,
  type Params,
  type ParamsInput,
  type Pca,
  type Pipeline,
  type Scaler,
} from '@rangecast/classifiers';
export { mlpToTfjs, type TfjsFiles } from '@rangecast/classifiers/tfjs';
export { RangecastError } from '@rangecast/errors';
export { type Fold, forwardFolds } from '@rangecast/evaluation/search';
export { classifierToOnnx } from '@rangecast/onnx/classifiers';
export { type Grid, GRIDS, type SearchCell, type SearchResult } from '@rangecast/study/search';

/** What the scaler and PCA return. It can be passed wherever features are taken. */
export interface Columns {
  columns: Float64Array[];
  names?: string[];
}

/** A step fitted on named columns remembers the names, and later finds its columns by them. */
export type Named<Step> = Step & { feature_names?: string[] };

/** Keeps doubles as they are, since a column may vary only in digits that a float would lose. */
function toColumn(values: Numbers, subject: string): Column {
  const stored =
    typeof values === 'object' && values && 'nullCount' in values && values.nullCount === 0
      ? values.toArray()
      : values;
  if (stored instanceof Float64Array || stored instanceof Float32Array) return stored;
  toFloats(values, subject); // refuses anything but numbers
  return Float64Array.from(values as Iterable<unknown>, (value) => Number(value ?? NaN));
}

function toDataset(data: Features, wanted?: string[]): Dataset {
  const isTable = typeof data === 'object' && data !== null && 'schema' in data;
  if (!isTable && !Array.isArray(data?.columns))
    throw new RangecastError(
      'invalid_data',
      'Expected the features as an Arrow table or as { columns, names }.',
    );
  const given = isTable ? data.schema.fields.map(({ name }) => name) : data.names;
  const columns = isTable ? given!.map((_, index) => data.getChildAt(index)!) : data.columns;
  if (!given) return { columns: columns.map((column, index) => toColumn(column, `column ${index}`)) };
  if (given.length !== columns.length || new Set(given).size !== given.length)
    throw new RangecastError(
      'invalid_data',
      `The ${columns.length} columns need one name each, all different.`,
    );
  const names = wanted ?? given;
  const pick = (name: string): Column => {
    if (given.includes(name)) return toColumn(columns[given.indexOf(name)], `column ${JSON.stringify(name)}`);
    throw new RangecastError(
      'feature_mismatch',
      `The fit had a column named ${JSON.stringify(name)}, which the data lacks.`,
    );
  };
  return { names, columns: names.map(pick) };
}

function fitNamed<Step extends object>(data: Features, fit: (dataset: Dataset) => Step): Named<Step> {
  const dataset = toDataset(data);
  return { ...fit(dataset), ...(dataset.names && { feature_names: dataset.names }) };
}

/** Learns each column's mean and standard deviation. */
export function fitScaler(data: Features): Named<Scaler> {
  return fitNamed(data, classifiers.fitScaler);
}

export function applyScaler(scaler: Named<Scaler>, data: Features): Columns {
  const dataset = toDataset(data, scaler.feature_names);
  return { ...dataset, ...classifiers.applyScaler(scaler, dataset) };
}

/** Finds every principal component. Read `eigenvalues` to choose how many `applyPca` keeps. */
export function fitPca(data: Features): Named<Pca> {
  return fitNamed(data, classifiers.fitPca);
}

export function applyPca(pca: Named<Pca>, data: Features, count?: number): Columns {
  return classifiers.applyPca(pca, toDataset(data, pca.feature_names), count);
}

/**
 * Fits a classifier, with scikit-learn's parameters and defaults. Labels are integers.
 *
 * @example
 * const model = fitClassifier('svm', table.select(['width', 'height']), table.getChild('kind'), { C: 10 });
 * const kinds = classify(model, newRows);
 */
export function fitClassifier<Kind extends ClassifierKind>(
  kind: Kind,
  data: Features,
  labels: Numbers,
  params?: ParamsInput<Kind>,
  options?: FitOptions,
): Named<ModelOf<Kind>> {
  return fitNamed(data, (dataset) =>
    classifiers.fitClassifier(kind, dataset, toColumn(labels, 'the labels'), params, options),
  );
}

function prepare(fitted: Classifier | Pipeline, data: Features): [Classifier, Dataset] {
  const pipeline = 'model' in fitted ? fitted : { model: fitted };
  const first: Named<object> = pipeline.scaler ?? pipeline.pca ?? pipeline.model;
  return [pipeline.model, classifiers.preprocess(pipeline, toDataset(data, first.feature_names))];
}

/** One label a row. Given `{ scaler, pca, model }`, it applies the steps first. */
export function classify(fitted: Classifier | Pipeline, data: Features): Int32Array {
  return classifiers.classify(...prepare(fitted, data));
}

/** [row][class], in the order of the model's `classes`: an SVM's votes, or the other models' probabilities. */
export function classScores(fitted: Classifier | Pipeline, data: Features): Float32Array {
  return classifiers.classScores(...prepare(fitted, data));
}

/** Runs the files from `mlpToTfjs` in @tensorflow/tfjs-node, which you install. Columns go by position. */
export async function classifyInTfjs(files: tfjs.TfjsFiles, data: Features): Promise<Int32Array> {
  return tfjs.classifyInTfjs(files, toDataset(data));
}

/** scikit-learn's StratifiedKFold, unshuffled. For rows in time order, use `forwardFolds`. */
export function stratifiedFolds(labels: Numbers, foldCount?: number): evaluation.Fold[] {
  return evaluation.stratifiedFolds(toColumn(labels, 'the labels'), foldCount);
}

export interface SearchRequest<Kind extends ClassifierKind> extends Omit<
  search.SearchRequest<Kind>,
  'data' | 'labels'
> {
  data: Features;
  labels: Numbers;
}

/**
 * Cross-validates a grid on the calling thread, by balanced accuracy.
 *
 * @example
 * const { params } = await searchClassifier({ kind: 'svm', data, labels, folds: stratifiedFolds(labels) });
 */
export async function searchClassifier<Kind extends ClassifierKind>(
  request: SearchRequest<Kind>,
  options?: FitOptions,
): Promise<search.SearchResult<Kind>> {
  const rows = { data: toDataset(request.data), labels: toColumn(request.labels, 'the labels') };
  return search.searchClassifier({ ...request, ...rows }, inlineExecutor, options);
}
