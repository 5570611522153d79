export const OBJECTIVES = [
  'reg:squarederror',
  'reg:absoluteerror',
  'reg:quantileerror',
  'binary:logistic',
  'multi:softprob',
] as const;

export type Objective = (typeof OBJECTIVES)[number];

/**
 * Trees as parallel arrays of nodes. Tree `t` has the nodes from `offsets[t]` up to `offsets[t + 1]`, root
 * first. A row goes left when its value is under the threshold.
 */
export interface Trees {
  offsets: Int32Array;
  /** The left child, counted from the tree's root, or -1 in a leaf. The right child is the next node. */
  left: Int32Array;
  feature: Int32Array;
  /** 1 where a missing value goes left. */
  default_left: Uint8Array;
  /** A split's threshold, or a leaf's output. */
  value: Float32Array;
  /** XGBoost's `base_weights`. Prediction does not use them. */
  weight: Float32Array;
  /** The loss that a split removed. */
  gain: Float32Array;
  /** The hessian sum of the rows that reached the node. */
  cover: Float32Array;
}

/** Plain data, so it can cross threads. Treat it as immutable. */
export interface Model {
  objective: Objective;
  quantile_alpha?: number;
  /** Outputs per row: the classes of `multi:softprob`, otherwise 1. Tree `t` adds to output `t % outputs`. */
  outputs: number;
  num_feature: number;
  feature_names?: string[];
  /** The prediction before any tree; a probability under `binary:logistic`. */
  base_score: number;
  trees: Trees;
  /** Set by early stopping: the last round kept, counted from 0, and its validation loss. */
  best_iteration?: number;
  best_score?: number;
}

export const NODE_ARRAYS = ['left', 'feature', 'default_left', 'value', 'weight', 'gain', 'cover'] as const;

export function emptyTrees(trees: number, nodes: number): Trees {
  return {
    offsets: new Int32Array(trees + 1),
    left: new Int32Array(nodes),
    feature: new Int32Array(nodes),
    default_left: new Uint8Array(nodes),
    value: new Float32Array(nodes),
    weight: new Float32Array(nodes),
    gain: new Float32Array(nodes),
    cover: new Float32Array(nodes),
  };
}

export function treeCount(trees: Trees): number {
  return trees.offsets.length - 1;
}

/** The base score on the scale that the trees add to. */
export function baseMargin({ objective, base_score }: Pick<Model, 'objective' | 'base_score'>): number {
  const { fround } = Math;
  return fround(objective === 'binary:logistic' ? -Math.log(fround(fround(1 / base_score) - 1)) : base_score);
}

/** Adds a constant to each output through the first round's leaves, as XGBoost 2 has only one base score. */
export function shiftOutputs({ offsets, left, value }: Trees, shifts: number[]): void {
  shifts.forEach((shift, tree) => {
    for (let node = offsets[tree]; node < offsets[tree + 1]; node++) if (left[node] < 0) value[node] += shift;
  });
}
