import type { Model, Trees } from '@rangecast/boost';
import type { Dataset } from './dataset.ts';
import type { Targets } from './labels.ts';
import type { ClassifierKind, Params } from './params/index.ts';

interface Fitted<Kind extends ClassifierKind> {
  kind: Kind;
  params: Params<Kind>;
  /** The labels seen in training, in rising order. */
  classes: number[];
  feature_count: number;
}

/** One-against-one machines in libsvm's layout. Pairs of classes run (0,1), (0,2), ..., (1,2), ... */
export interface SvmModel extends Fitted<'svm'> {
  gamma: number;
  /** One array a feature. The vectors are grouped by class. */
  support_vectors: Float64Array[];
  vectors_per_class: number[];
  /** [other class][vector], where a vector's own class is skipped in numbering the others. */
  coefficients: Float32Array;
  /** Added to each pair's sum. A positive result is a vote for the pair's first class. */
  intercepts: Float64Array;
}

export interface MlpModel extends Fitted<'mlp'> {
  /** Weights are [input][output]. The last layer has a unit for each class, followed by a softmax. */
  layers: { weights: Float32Array; biases: Float32Array }[];
  /** Epochs, or L-BFGS iterations. */
  iterations: number;
  loss: number;
}

export interface ForestModel extends Fitted<'forest'> {
  trees: Pick<Trees, 'offsets' | 'left' | 'feature' | 'value'>;
  /** [node][class]: what a row that ends at the node adds to each class, under the forest's kind of voting. */
  votes: Float32Array;
}

export interface BoostModel extends Fitted<'boost'> {
  /** Its outputs are the classes' probabilities. */
  booster: Model;
}

export type Classifier = SvmModel | MlpModel | ForestModel | BoostModel;
export type ModelOf<Kind extends ClassifierKind> = Classifier & { kind: Kind };

/** Takes the share done, from 0 to 1, and throws if the work is cancelled. */
export type Progress = (fraction: number) => void;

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
