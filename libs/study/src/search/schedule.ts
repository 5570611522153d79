import type { ClassifierKind, Params } from '@rangecast/classifiers';
import type { HalvingRound } from '@rangecast/evaluation/search';

export type SearchStrategy = 'halving' | 'full';

export interface Round extends HalvingRound {
  /** The most training rows that a fit gets. */
  rows: number;
  /** How many folds score it, counted from the last, which under a forward split has the most rows. */
  folds: number;
  /** The parameters whose every combination keeps a place in this round. */
  families?: string[];
  /** Parameters that replace a cell's own, to make its fits cheaper. */
  shortcuts?: object;
}

/** Halving never fits on fewer rows than this, if there are that many: scores would be noise. */
const LEAST_ROWS = 1000;

/** Most of an SVM's steps come after this tolerance, and they change few predictions. */
const ROUGH_SVM = { tol: 0.1 };

/** Rounds as shares of the grid, the rows and the folds. */
const HALVING: Record<ClassifierKind, { mostRows: number; rounds: Round[] }> = {
  svm: {
    mostRows: 20_000,
    rounds: [
      { candidates: 1, rows: 1 / 4, folds: 0.4, shortcuts: ROUGH_SVM },
      { candidates: 1 / 4, rows: 1, folds: 0.4, families: ['gamma'], shortcuts: ROUGH_SVM },
      { candidates: 1 / 12, rows: 1, folds: 1, shortcuts: ROUGH_SVM },
    ],
  },
  mlp: {
    mostRows: 16_000,
    rounds: [
      { candidates: 1, rows: 1 / 3, folds: 0.2 },
      { candidates: 1 / 5, rows: 1, folds: 0.4, families: ['solver'] },
      { candidates: 1 / 20, rows: 1, folds: 1 },
    ],
  },
  forest: { mostRows: 30_000, rounds: [{ candidates: 1, rows: 1, folds: 1 }] },
  boost: { mostRows: 30_000, rounds: [{ candidates: 1, rows: 1, folds: 1 }] },
};

/** `whole` is the one round of a full search: every cell, the largest fold's rows and every fold. */
export function planRounds(kind: ClassifierKind, strategy: SearchStrategy, whole: Round): Round[] {
  if (strategy === 'full') return [whole];
  const { mostRows, rounds } = HALVING[kind];
  return rounds.map((shares) => ({
    ...shares,
    candidates: Math.max(2, Math.round(shares.candidates * whole.candidates)),
    rows: Math.max(LEAST_ROWS, Math.round(shares.rows * Math.min(mostRows, whole.rows))),
    folds: Math.max(1, Math.round(shares.folds * whole.folds)),
  }));
}

export function familyOf(params: Params, { families = [] }: Round): string {
  return JSON.stringify(Object.entries(params).filter(([name]) => families.includes(name)));
}
