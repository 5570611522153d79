import { emptyTrees, type Model, NODE_ARRAYS, treeCount } from './model.ts';
import { refuseInput } from './settings.ts';

export interface Staircase {
  /** The feature's name or position. */
  feature: string | number;
  /** Ascending. Step `i` holds the values from `thresholds[i - 1]` up to, but not including, `thresholds[i]`. */
  thresholds: ArrayLike<number>;
  /** The output of each step: one more than there are thresholds. */
  values: ArrayLike<number>;
  /** The training rows on each step. */
  covers: ArrayLike<number>;
  feature_names: string[];
}

const MOST_STEPS = 1024;
/** TreeSHAP divides by covers, so an empty step gets one too small to shift the expected value. */
const EMPTY_COVER = 1e-6;

function checkStaircase({ thresholds, values, covers }: Staircase): void {
  const steps = values.length;
  if (steps > MOST_STEPS || thresholds.length !== steps - 1 || covers.length !== steps)
    refuseInput(
      `A staircase has up to ${MOST_STEPS} values, as many covers and one threshold fewer, not ${steps}, ${covers.length} and ${thresholds.length}.`,
    );
  for (let step = 0; step < steps; step++) {
    const numbers = [values[step], covers[step], step > 0 ? thresholds[step - 1] : 0];
    if (
      !numbers.every((number) => Number.isFinite(Math.fround(number))) ||
      covers[step] < 0 ||
      thresholds[step] < thresholds[step - 1]
    )
      refuseInput(
        `Step ${step} of the staircase needs finite numbers, a cover of 0 or more and ascending thresholds.`,
      );
  }
}

/** A step function of one feature, as one balanced tree. A missing value follows the heavier side. */
export function staircaseModel(staircase: Staircase): Model {
  const { thresholds, values, covers, feature_names } = staircase;
  const feature =
    typeof staircase.feature === 'number' ? staircase.feature : feature_names.indexOf(staircase.feature);
  if (!(feature in feature_names))
    refuseInput(`The staircase's feature ${staircase.feature} is not in feature_names.`);
  checkStaircase(staircase);
  const trees = emptyTrees(1, 2 * values.length - 1);
  let nodes = 1;

  const build = (node: number, first: number, end: number): { mean: number; cover: number } => {
    let mean = values[first];
    let cover = Math.max(covers[first], EMPTY_COVER);
    if (end - first === 1) {
      trees.left[node] = -1;
      trees.value[node] = mean;
    } else {
      const middle = (first + end) >> 1;
      const child = nodes;
      nodes += 2;
      const low = build(child, first, middle);
      const high = build(child + 1, middle, end);
      cover = low.cover + high.cover;
      mean = (low.mean * low.cover + high.mean * high.cover) / cover;
      trees.left[node] = child;
      trees.feature[node] = feature;
      trees.value[node] = thresholds[middle - 1];
      trees.default_left[node] = Number(low.cover > high.cover);
      // The squared error that telling the two sides apart removes.
      trees.gain[node] = ((low.cover * high.cover) / cover) * (low.mean - high.mean) ** 2;
    }
    trees.weight[node] = mean;
    trees.cover[node] = cover;
    return { mean, cover };
  };
  build(0, 0, values.length);
  trees.offsets[1] = nodes;
  return {
    objective: 'reg:squarederror',
    outputs: 1,
    num_feature: feature_names.length,
    feature_names,
    base_score: 0,
    trees,
  };
}

/** A regression model that predicts the sum of two others. It takes the second one's objective. */
export function addModels(a: Model, b: Model): Model {
  if (![a, b].every(({ objective }) => objective.startsWith('reg:')))
    refuseInput(`Only regression models can be added, not ${a.objective} and ${b.objective}.`);
  const feature_names = a.feature_names ?? b.feature_names;
  if (
    a.num_feature !== b.num_feature ||
    b.feature_names?.some((name, index) => name !== feature_names?.[index])
  )
    refuseInput('Models can be added only if they take the same features in the same order.');
  const firstNodes = a.trees.left.length;
  const trees = emptyTrees(treeCount(a.trees) + treeCount(b.trees), firstNodes + b.trees.left.length);
  for (const name of NODE_ARRAYS) {
    trees[name].set(a.trees[name]);
    trees[name].set(b.trees[name], firstNodes);
  }
  trees.offsets.set(a.trees.offsets);
  trees.offsets.set(
    b.trees.offsets.map((offset) => offset + firstNodes),
    treeCount(a.trees),
  );
  return {
    objective: b.objective,
    ...(b.quantile_alpha !== undefined && { quantile_alpha: b.quantile_alpha }),
    outputs: 1,
    num_feature: a.num_feature,
    ...(feature_names && { feature_names }),
    base_score: Math.fround(a.base_score + b.base_score),
    trees,
  };
}
