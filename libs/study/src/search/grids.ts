import type { ClassifierKind, Params } from '@rangecast/classifiers';
import { RangecastError } from '@rangecast/errors';

/** The values to try for each parameter. Every combination is a cell. */
export type Grid<Kind extends ClassifierKind = ClassifierKind> = {
  [Name in keyof Params<Kind>]?: Params<Kind>[Name][];
};

/** The thesis's grids (section 3.5), and one of our own for boosted trees, which it does not have. */
export const GRIDS: { [Kind in ClassifierKind]: Grid<Kind> } = {
  svm: { C: [0.1, 1, 10, 100, 500, 1000], gamma: [0.1, 1, 10, 100, 500, 1000] },
  mlp: {
    activation: ['tanh', 'logistic', 'softmax', 'relu'],
    hidden_layer_sizes: [
      [5, 10],
      [8, 15],
      [10, 21],
      [15, 33],
      [21, 57],
    ],
    solver: ['sgd', 'adam', 'lbfgs'],
  },
  forest: {
    criterion: ['gini', 'entropy'],
    max_depth: [4, 5, 6, 7, 8],
    max_features: ['sqrt', 'log2', 'auto'],
    n_estimators: [300, 500],
  },
  boost: { learning_rate: [0.1], max_depth: [2, 4, 6], n_estimators: [25, 50, 100, 200], subsample: [0.8] },
};

const MAX_CELLS = 10_000;

/** Every combination, with the last parameter changing fastest. */
export function gridCells(grid: Record<string, unknown[]>): object[] {
  const count = Object.values(grid).reduce((product, { length }) => product * length, 1);
  if (count > MAX_CELLS)
    throw new RangecastError(
      'limit_exceeded',
      `The grid has ${count} cells, and the limit is ${MAX_CELLS}. List fewer values.`,
    );
  return Object.entries(grid).reduce<object[]>(
    (cells, [name, values]) => cells.flatMap((cell) => values.map((value) => ({ ...cell, [name]: value }))),
    [{}],
  );
}
