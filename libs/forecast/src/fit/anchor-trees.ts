// Trees can only add constants. These build a multiple of a feature, and a product with one, out of steps.

import { emptyTrees, type Model, staircaseModel, treeCount, type Trees } from '@rangecast/boost';

/** Steps that each span the same factor. The first holds everything below the others, and has the value 0. */
class GeometricSteps {
  readonly thresholds: Float32Array;
  readonly values: Float64Array;
  private readonly logFactor: number;

  constructor(
    private readonly from: number,
    to: number,
    steps: number,
  ) {
    this.logFactor = Math.log(to / from) / (steps - 1);
    const at = (step: number): number => from * Math.exp(step * this.logFactor);
    this.thresholds = new Float32Array(steps - 1).map((_, step) => at(step));
    this.values = new Float64Array(steps).map((_, step) => (step > 0 ? at(step - 0.5) : 0));
  }

  /** The feature itself, rounded to these steps. `column` gives their covers. */
  staircase(feature: string, column: Float32Array, feature_names: string[]): Model {
    const { thresholds, values } = this;
    const covers = new Float64Array(values.length);
    for (const value of column)
      covers[
        Math.max(0, Math.min(thresholds.length, 1 + Math.floor(Math.log(value / this.from) / this.logFactor)))
      ]++;
    return staircaseModel({ feature, thresholds, values, covers, feature_names });
  }
}

/** Reaches far beyond any training range, and errs by at most 0.75%. */
const FINE_STEPS = new GeometricSteps(1e-6, 4, 1024);
/** An adjustment is a small share of the forecast, so its own size may be a fifth out. */
const COARSE_FACTOR = 1.5;
const MOST_COARSE_STEPS = 16;

export function anchorStaircase(feature: string, column: Float32Array, names: string[]): Model {
  return FINE_STEPS.staircase(feature, column, names);
}

export function scaledBy(model: Model, factor: number): Model {
  const { left, value, weight, gain } = model.trees;
  const trees = { ...model.trees, value: value.slice(), weight: weight.slice(), gain: gain.slice() };
  for (let node = 0; node < left.length; node++) {
    if (left[node] < 0) trees.value[node] *= factor;
    trees.weight[node] *= factor;
    trees.gain[node] *= factor * factor;
  }
  return { ...model, trees };
}

/** Copies `top` into `trees` at `root`, with tree `tree` of `below` under each leaf, scaled by that leaf. */
function graft(
  trees: Trees,
  root: number,
  top: Trees,
  below: Trees,
  tree: number,
  featureOf: number[],
): number {
  const first = below.offsets[tree];
  const size = below.offsets[tree + 1] - first;
  let used = top.left.length;
  for (const name of ['left', 'feature', 'default_left', 'value', 'cover'] as const)
    trees[name].set(top[name], root);
  top.left.forEach((child, step) => {
    if (child >= 0) return;
    const height = top.value[step];
    const share = top.cover[step] / below.cover[first];
    for (let node = 0; node < size; node++) {
      // The copy's root takes the step's place, and its other nodes go at the end.
      const to = root + (node === 0 ? step : used + node - 1);
      const from = first + node;
      const isLeaf = below.left[from] < 0;
      trees.left[to] = isLeaf ? -1 : used + below.left[from] - 1;
      trees.feature[to] = isLeaf ? 0 : featureOf[below.feature[from]];
      trees.default_left[to] = below.default_left[from];
      trees.value[to] = below.value[from] * (isLeaf ? height : 1);
      trees.weight[to] = below.weight[from] * height;
      trees.gain[to] = below.gain[from] * height * height * share;
      trees.cover[to] = below.cover[from] * share;
    }
    used += size - 1;
  });
  return root + used;
}

/**
 * The trees of `adjustment` that split, each times the anchor feature. Below the range that `column` has seen
 * the product is 0, and above it the product stops growing, so an adjustment never outweighs its anchor.
 */
export function timesAnchor(
  adjustment: Model,
  feature: string,
  column: Float32Array,
  names: string[],
): Model | undefined {
  const below = adjustment.trees;
  const sizeOf = (tree: number): number => below.offsets[tree + 1] - below.offsets[tree];
  const splitting = Array.from({ length: treeCount(below) }, (_, tree) => tree).filter(
    (tree) => sizeOf(tree) > 1,
  );
  const largest = column.reduce((a, b) => Math.max(a, b));
  if (splitting.length === 0 || largest === 0) return undefined;

  const smallest = column.reduce((least, value) => (value > 0 ? Math.min(least, value) : least), largest);
  const steps = Math.min(
    MOST_COARSE_STEPS,
    2 + Math.ceil(Math.log(largest / smallest) / Math.log(COARSE_FACTOR)),
  );
  const from = Math.max(smallest / COARSE_FACTOR, largest / COARSE_FACTOR ** (2 * steps));
  const top = new GeometricSteps(from, largest, steps).staircase(feature, column, names);
  const featureOf = adjustment.feature_names!.map((name) => names.indexOf(name));
  const trees = emptyTrees(
    splitting.length,
    splitting.reduce((nodes, tree) => nodes + steps - 1 + steps * sizeOf(tree), 0),
  );
  splitting.forEach(
    (tree, at) =>
      (trees.offsets[at + 1] = graft(trees, trees.offsets[at], top.trees, below, tree, featureOf)),
  );
  return { ...top, trees };
}
