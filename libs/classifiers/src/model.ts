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

export type Classifier = SvmModel | MlpModel;
export type ModelOf<Kind extends ClassifierKind> = Classifier & { kind: Kind };

/** Takes the share done, from 0 to 1, and throws if the work is cancelled. */
export type Progress = (fraction: number) => void;
