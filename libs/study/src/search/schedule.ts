import type { ClassifierKind, Params } from '@rangecast/classifiers';
import type { HalvingRound } from '@rangecast/evaluation/search';

export type SearchStrategy = 'halving' | 'full';

export interface Round<Kind extends ClassifierKind = ClassifierKind> extends HalvingRound {
  /** The most training rows that a fit gets. */
  rows: number;
  /** How many folds score it, counted from the last, which under a forward split has the most rows. */
  folds: number;
  /** A parameter whose every value keeps a place in this round. */
  family?: string;
  /** Cheaper parameters to fit in place of a cell's own. */
  shortcut?(params: Params<Kind>): Params<Kind>;
}

/** Halving never fits on fewer rows than this, if there are that many: scores would be noise. */
const LEAST_ROWS = 600;

/** Most of an SVM's steps come after this tolerance, and they change few predictions. */
const roughly = (params: Params<'svm'>): Params<'svm'> => ({ ...params, tol: Math.min(1, 100 * params.tol) });

/** Networks start on few iterations, not few rows, on which the larger ones would overfit and drop out. */
const briefly = (params: Params<'mlp'>): Params<'mlp'> => ({
  ...params,
  max_iter: Math.ceil(params.max_iter / 5),
});

/** Rounds as shares of the grid, of the rows up to `mostRows`, and of the folds. */
const HALVING: { [Kind in ClassifierKind]: { mostRows: number; rounds: Round<Kind>[] } } = {
  svm: {
    mostRows: 20_000,
    rounds: [
      { candidates: 1, rows: 1 / 5, folds: 2 / 5, shortcut: roughly },
      // A narrow kernel needs close neighbours, so it cannot be judged on the first round's rows.
      { candidates: 1 / 3, rows: 1, folds: 2 / 5, shortcut: roughly, family: 'gamma', familyPlaces: 2 },
      { candidates: 1 / 12, rows: 1, folds: 1, shortcut: roughly },
    ],
  },
  mlp: {
    mostRows: 16_000,
    rounds: [
      { candidates: 1, rows: 1, folds: 1 / 5, shortcut: briefly },
      { candidates: 2 / 15, rows: 1, folds: 1 / 5, family: 'solver' },
      { candidates: 1 / 20, rows: 1, folds: 1 },
    ],
  },
  // Its whole grid is two to four fits a fold, so dropping cells would save little.
  forest: { mostRows: 20_000, rounds: [{ candidates: 1, rows: 1, folds: 1 }] },
  boost: {
    mostRows: 20_000,
    rounds: [
      { candidates: 1, rows: 1, folds: 2 / 5 },
      { candidates: 1 / 4, rows: 1, folds: 1 },
    ],
  },
};

/** `whole` is the one round of a full search: every cell, the largest fold's rows and every fold. */
export function planRounds(kind: ClassifierKind, strategy: SearchStrategy, whole: Round): Round[] {
  if (strategy === 'full') return [whole];
  const { mostRows, rounds } = HALVING[kind];
  return (rounds as Round[]).map((shares, index) => {
    // A small grid still narrows by steps: the last round has two cells, and each before it twice as many.
    const leastCandidates = 2 ** (rounds.length - index);
    return {
      ...shares,
      candidates: Math.min(
        whole.candidates,
        Math.max(leastCandidates, Math.round(shares.candidates * whole.candidates)),
      ),
      rows: Math.min(
        whole.rows,
        Math.max(LEAST_ROWS, Math.round(shares.rows * Math.min(mostRows, whole.rows))),
      ),
      folds: Math.max(1, Math.round(shares.folds * whole.folds)),
    };
  });
}

export function familyOf(params: Params, { family = '' }: Round): string {
  return String((params as Record<string, unknown>)[family]);
}
