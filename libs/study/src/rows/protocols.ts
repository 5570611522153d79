import { RangecastError } from '@rangecast/errors';
import { forwardFolds, stratifiedFolds } from '@rangecast/evaluation/search';
import { LOOK_BACK_BARS } from '@rangecast/features/ticks';
import { type Random, shuffle } from '@rangecast/kernels';
import type { Protocol } from '../request/index.ts';
import { capped, clean, type Cleaned, LABEL_NAMES } from './clean.ts';
import { joinRows, pick, type Rows, type Sample, thinned } from './sample.ts';

const TRAIN_SHARE = 0.7;
const FOLDS = 5;
const FEWEST_FOLDS = 2;
/** Enough to rank parameters by. Scoring every bar of a long period would cost more than the fits. */
const MOST_VALIDATION_ROWS = 10_000;

export interface Partition {
  train: Rows;
  test: Rows;
}

export interface Split extends Partition {
  /** The rows that the training rows were drawn from. */
  candidates: Rows;
  counts: Cleaned['counts'];
  is_capped: boolean;
  /** Partitions of the training period, for the search. */
  folds(): Partition[];
}

/** Cleans everything, then deals the rows out at random. */
function thesisSplit(sample: Sample, cap: number, random: Random): Split {
  const cleaned = clean(sample, sample.rows, random, 'rows');
  // The test rows come from the same stretches as the training rows, as they would without a cap.
  const rows = capped(sample, cleaned.rows, Math.floor(cap / TRAIN_SHARE) - 2, random);
  const classes = sample.byClass(rows).map((members) => shuffle(members, random));
  const cut = Math.round(TRAIN_SHARE * classes[0].length);
  const train = joinRows(classes.map((members) => members.subarray(0, cut)));

  function folds(): Partition[] {
    const dealt = shuffle(train.slice(), random);
    return stratifiedFolds(sample.labels(dealt), FOLDS).map((fold) => ({
      train: pick(dealt, fold.train).sort(),
      test: pick(dealt, fold.validation).sort(),
    }));
  }
  return {
    train,
    test: joinRows(classes.map((members) => members.subarray(cut))),
    candidates: sample.rows,
    counts: cleaned.counts,
    is_capped: rows !== cleaned.rows,
    folds,
  };
}

/** Cleans only what lies before the rows to be scored, and leaves those untouched. */
function forwardSplit(sample: Sample, cap: number, random: Random): Split {
  const trainingFor = (test: Rows): Omit<Split, 'folds'> => {
    // No bar that a training row's label saw is among those that a test row's features see.
    const candidates = sample.rows.filter((bar) => bar + sample.ahead < test[0] - LOOK_BACK_BARS);
    const { rows, counts } = clean(sample, candidates, random, 'training rows');
    const train = capped(sample, rows, cap, random);
    return { train, test, candidates, counts, is_capped: train !== rows };
  };
  const split = trainingFor(sample.rows.subarray(Math.round(TRAIN_SHARE * sample.rows.length)));
  const absent = sample.byClass(split.test).findIndex(({ length }) => length === 0);
  if (absent >= 0)
    throw new RangecastError(
      'insufficient_data',
      `Class ${LABEL_NAMES[absent]} has none of the ${split.test.length} test rows, so the scores would mislead. Give more ticks, or another bar length or horizon.`,
    );

  function folds(): Partition[] {
    return forwardFolds(split.candidates.length, FOLDS).flatMap(({ validation }, fold) => {
      try {
        return trainingFor(thinned(pick(split.candidates, validation), MOST_VALIDATION_ROWS));
      } catch (error) {
        // The earliest folds of a short file have too little past, and the search can do without them.
        if (error instanceof RangecastError && fold < FOLDS - FEWEST_FOLDS) return [];
        throw error;
      }
    });
  }
  return { ...split, folds };
}

export function splitRows(protocol: Protocol, sample: Sample, cap: number, random: Random): Split {
  if (sample.rows.length === 0)
    throw new RangecastError(
      'insufficient_data',
      `A row needs ${LOOK_BACK_BARS + sample.ahead + 1} bars between two market closures, and no session is that long. Give more ticks, shorter bars or a longer --closure.`,
    );
  return (protocol === 'thesis' ? thesisSplit : forwardSplit)(sample, cap, random);
}
