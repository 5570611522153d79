import { type ClassifierKind, type Params, sharedFitKey } from '@rangecast/classifiers';
import type { Executor, RunOptions } from '@rangecast/compute';
import pMap from 'p-map';
import type { Round } from './schedule.ts';
import { type Rows, scoreCellsTask } from './tasks.ts';

export interface RowFold {
  train: Rows;
  validation: Rows;
}

/** One task: cells that share a fit, on one fold. */
interface Batch {
  fold: number;
  rows: number;
  variants: Params[];
}

const asFitted = (cell: Params, round: Round): Params => round.shortcut?.(cell) ?? cell;

/** Scores cells on folds. No cell is fitted twice on the same rows, and cells that can share a fit do. */
export class Trials {
  readonly #kind: ClassifierKind;
  readonly #folds: RowFold[];
  readonly #executor: Executor;
  readonly #known = new Map<string, number>();

  constructor(kind: ClassifierKind, folds: RowFold[], executor: Executor) {
    this.#kind = kind;
    this.#folds = folds;
    this.#executor = executor;
  }

  /** The scores of a cell that has been through `round`, in the order of the folds. */
  foldScores(cell: Params, round: Round): number[] {
    const params = asFitted(cell, round);
    return this.#foldsOf(round).map(({ fold, rows }) =>
      this.#known.get(JSON.stringify([params, fold, rows]))!,
    );
  }

  async run(cells: Params[], round: Round, { signal, onProgress }: RunOptions): Promise<void> {
    const batches = this.#missingBatches(cells, round);
    const done = batches.map(() => 0);
    const report = (index: number, fraction: number): void => {
      done[index] = fraction;
      onProgress?.(done.reduce((sum, share) => sum + share) / batches.length);
    };
    const failure = new AbortController();
    const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
    const runBatch = async ({ fold, rows, variants }: Batch, index: number): Promise<void> => {
      const scores = await this.#executor.run(
        scoreCellsTask,
        { kind: this.#kind, variants, ...this.#folds[fold], train_rows: rows },
        { signal: stop, onProgress: (fraction) => report(index, fraction) },
      );
      variants.forEach((params, place) =>
        this.#known.set(JSON.stringify([params, fold, rows]), scores[place]),
      );
      report(index, 1);
    };
    try {
      // One task waits behind each running one, so that no thread idles.
      await pMap(batches, runBatch, { concurrency: 2 * this.#executor.concurrency });
    } catch (error) {
      failure.abort(error);
      throw error;
    }
  }

  #foldsOf(round: Round): { fold: number; rows: number }[] {
    return this.#folds
      .map(({ train }, fold) => ({ fold, rows: Math.min(round.rows, train.labels.length) }))
      .slice(-round.folds);
  }

  #missingBatches(cells: Params[], round: Round): Batch[] {
    const batches = new Map<string, Batch>();
    for (const params of cells.map((cell) => asFitted(cell, round)))
      for (const { fold, rows } of this.#foldsOf(round)) {
        if (this.#known.has(JSON.stringify([params, fold, rows]))) continue;
        const key = `${fold} ${sharedFitKey(this.#kind, params, this.#folds[fold].train.data.columns.length)}`;
        if (!batches.has(key)) batches.set(key, { fold, rows, variants: [] });
        batches.get(key)!.variants.push(params);
      }
    return [...batches.values()];
  }
}
