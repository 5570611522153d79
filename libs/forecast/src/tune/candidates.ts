import { seededRandom, shuffle } from '@rangecast/kernels';
import type { Recipe } from '../options/index.ts';

export type Candidate = Record<string, number>;

const GRIDS: Record<Recipe, Record<string, number[]>> = {
  anchored: {
    n_estimators: [10, 30, 80],
    max_depth: [1, 2, 3, 4],
    min_leaf_windows: [10, 30, 100],
    min_split_score: [1, 3, 10],
    prior_windows: [10, 60, 400],
  },
  standard: {
    n_estimators: [20, 50, 100, 200],
    max_depth: [2, 3, 4, 6],
    learning_rate: [0.02, 0.05, 0.1],
    min_child_weight: [1, 30, 200, 600],
    colsample_bytree: [0.3, 0.8],
    subsample: [0.5, 0.8],
  },
};

const SEED = 42;

/** The recipe's whole grid in a fixed random order, so that any budget samples it evenly. */
export function candidatesFor(recipe: Recipe): Candidate[] {
  const grid = Object.entries(GRIDS[recipe]).reduce<Candidate[]>(
    (partial, [name, values]) =>
      partial.flatMap((candidate) => values.map((value) => ({ ...candidate, [name]: value }))),
    [{}],
  );
  return shuffle(grid, seededRandom(SEED));
}
