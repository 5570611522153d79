import {
  checkLabelledData,
  type ClassifierKind,
  type Dataset,
  type LabelledData,
  type Labels,
  type Params,
  parseParams,
} from '@rangecast/classifiers';
import type { Executor, RunOptions } from '@rangecast/compute';
import { parseOptions, RangecastError } from '@rangecast/errors';
import { type Fold, successiveHalving } from '@rangecast/evaluation/search';
import * as z from 'zod';
import { type Grid, gridCells, GRIDS } from './grids.ts';
import { familyOf, planRounds, type Round, type SearchStrategy } from './schedule.ts';
import { type Rows, selectRows } from './tasks.ts';
import { type RowFold, Trials } from './trials.ts';

/** Row numbers of the search's data, or rows of the fold's own, such as ones scaled by a fit on its past. */
export type SearchFold = Fold | { train: LabelledData; validation: LabelledData };

export interface SearchRequest<Kind extends ClassifierKind = ClassifierKind> {
  kind: Kind;
  /** Needed unless every fold carries its own rows. */
  data?: Dataset;
  labels?: Labels;
  folds: SearchFold[];
  /** Halving by default. */
  strategy?: SearchStrategy;
  /** The `random_state` of every cell. */
  seed?: number;
  /** The thesis's by default. */
  grid?: Grid<Kind>;
}

export interface SearchCell<Kind extends ClassifierKind = ClassifierKind> {
  params: Params<Kind>;
  /** The mean of `fold_scores`: balanced accuracy in the last round that the cell reached. */
  score: number;
  fold_scores: number[];
  /** That round, from 0. Scores of different rounds do not compare. */
  round: number;
}

export interface SearchResult<Kind extends ClassifierKind = ClassifierKind> {
  /** The winner's. */
  params: Params<Kind>;
  score: number;
  /** In the grid's order. */
  cells: SearchCell<Kind>[];
  /** What each round spent: its cells, the most training rows of a fit, and its folds. */
  rounds: { cells: number; rows: number; folds: number }[];
}

const settingsSchema = z.object({
  strategy: z.enum(['halving', 'full']),
  grid: z.record(z.string(), z.array(z.unknown()).min(1)).optional(),
});

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;

function checkedRows({ data = { columns: [] }, labels = [] }: Partial<LabelledData>): Rows {
  checkLabelledData({ data, labels });
  return { data, labels: new Int32Array(labels) };
}

function foldRows(all: Rows, rows: Int32Array): Rows {
  const stray = rows.findIndex((row) => !(row in all.labels));
  if (stray >= 0)
    throw new RangecastError(
      'invalid_input',
      `A fold names row ${rows[stray]}, and the data has ${all.labels.length} rows. Make the folds from the same rows.`,
    );
  return selectRows(all, rows);
}

function resolveFolds(request: Partial<LabelledData> & { folds: SearchFold[] }): RowFold[] {
  if (request.folds.length === 0)
    throw new RangecastError('invalid_input', 'The search has no folds. Pass at least one.');
  let shared: Rows | undefined;
  return request.folds.map((fold, index) => {
    const resolve = (part: 'train' | 'validation'): Rows => {
      const given = fold[part];
      const rows = 'data' in given ? checkedRows(given) : foldRows((shared ??= checkedRows(request)), given);
      if (rows.labels.length === 0)
        throw new RangecastError(
          'insufficient_data',
          `Fold ${index + 1} has no ${part} rows. Use more rows or fewer folds.`,
        );
      return rows;
    };
    return { train: resolve('train'), validation: resolve('validation') };
  });
}

/** Cross-validates a grid as tasks on the executor. The result does not depend on how many run at once. */
export async function searchClassifier<Kind extends ClassifierKind>(
  request: SearchRequest<Kind>,
  executor: Executor,
  { signal, onProgress }: RunOptions = {},
): Promise<SearchResult<Kind>> {
  const { kind, strategy = 'halving', seed = 0, grid = GRIDS[kind] } = request;
  parseOptions(settingsSchema, { strategy, grid });
  const seeded = 'random_state' in parseParams(kind) ? { random_state: seed } : {};
  const candidates = gridCells(grid as Record<string, unknown[]>).map((cell) =>
    parseParams(kind, { ...seeded, ...cell }),
  );
  const folds = resolveFolds(request);
  const mostRows = Math.max(...folds.map(({ train }) => train.labels.length));
  const rounds = planRounds(kind, strategy, {
    candidates: candidates.length,
    rows: mostRows,
    folds: folds.length,
  });

  const trials = new Trials(kind, folds, executor);
  const score = async (cells: Params<Kind>[], round: Round): Promise<number[]> => {
    const report = (fraction: number): void =>
      onProgress?.((rounds.indexOf(round) + fraction) / rounds.length);
    await trials.run(cells, round, { signal, onProgress: report });
    return cells.map((params) => mean(trials.foldScores(params, round)));
  };
  const { winner, standings } = await successiveHalving<Params<Kind>, Round>({
    candidates,
    rounds,
    score,
    familyOf,
  });
  onProgress?.(1);
  return {
    params: winner.candidate,
    score: winner.score,
    cells: standings.map(({ candidate, score, round }) => ({
      params: candidate,
      score,
      fold_scores: trials.foldScores(candidate, rounds[round]),
      round,
    })),
    rounds: rounds.map((round) => ({
      cells: round.candidates,
      rows: round.rows,
      folds: round.folds,
    })),
  };
}
