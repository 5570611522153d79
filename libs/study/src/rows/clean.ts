import { RangecastError } from '@rangecast/errors';
import { contiguousStretches } from '@rangecast/evaluation/search';
import { type Random, shuffle } from '@rangecast/kernels';
import { quantileSorted } from 'd3-array';
import { joinRows, pick, type Rows, type Sample } from './sample.ts';

const FENCE_IQRS = 1.5;
/** A prime, so that the stretches seldom all fall at one time of day. */
const STRETCHES = 23;
/** Enough for every class to reach each of five folds and the test rows. */
const FEWEST_PER_CLASS = 10;
export const LABEL_NAMES = ['-1 (down)', '0 (no crossing)', '+1 (up)'];

export interface Quartiles {
  q1: number;
  median: number;
  q3: number;
  /** Values beyond these are outliers. */
  fences: [number, number];
}

export function quartiles(sorted: Float32Array): Quartiles {
  // d3 takes typed arrays, though its declarations do not say so.
  const cells = sorted as unknown as number[];
  const [q1, median, q3] = [0.25, 0.5, 0.75].map((share) => quantileSorted(cells, share) ?? NaN);
  // A column that is mostly one value has no spread to judge by: every other value would be an outlier.
  const reach = q3 > q1 ? FENCE_IQRS * (q3 - q1) : Infinity;
  return { q1, median, q3, fences: [q1 - reach, q3 + reach] };
}

/** Keeps as many rows of each class, at random, as the rarest has. `which` describes the rows in an error. */
export function undersample(sample: Sample, rows: Rows, random: Random, which: string): Rows {
  const classes = sample.byClass(rows);
  const counts = classes.map(({ length }) => length);
  const fewest = Math.min(...counts);
  if (fewest < FEWEST_PER_CLASS)
    throw new RangecastError(
      'insufficient_data',
      `Class ${LABEL_NAMES[counts.indexOf(fewest)]} has ${fewest} of the ${rows.length} ${which}, and each class needs ${FEWEST_PER_CLASS}. Give more ticks, or another bar length or horizon.`,
    );
  return joinRows(classes.map((members) => shuffle(members, random).subarray(0, fewest)));
}

function withinFences(sample: Sample, rows: Rows): Rows {
  const isOutlier = new Uint8Array(rows.length);
  const fences = sample.columnsToFit(rows).map((cells) => quartiles(cells.toSorted()).fences);
  for (const [columns, start] of sample.blocks(rows))
    columns.forEach((cells, column) => {
      const [low, high] = fences[column];
      for (let row = 0; row < cells.length; row++)
        if (cells[row] < low || cells[row] > high) isOutlier[start + row] = 1;
    });
  return rows.filter((_, row) => !isOutlier[row]);
}

export interface Cleaned {
  rows: Rows;
  /** How many rows were left after each step. */
  counts: { balanced: number; within_fences: number; rebalanced: number };
}

/** Undersamples, drops the rows with an outlier in any feature, and undersamples again. */
export function clean(sample: Sample, candidates: Rows, random: Random, which: string): Cleaned {
  const balanced = undersample(sample, candidates, random, which);
  const inliers = withinFences(sample, balanced);
  const rows = undersample(sample, inliers, random, `${which} left by the outlier rule`);
  return {
    rows,
    counts: { balanced: balanced.length, within_fences: inliers.length, rebalanced: rows.length },
  };
}

/**
 * At most `cap` rows, balanced, from contiguous stretches spread over the period. Thinning would remove each
 * row's neighbours in time, and with them the very effect that the two protocols are there to compare.
 */
export function capped(sample: Sample, rows: Rows, cap: number, random: Random): Rows {
  if (rows.length <= cap) return rows;
  const stretches = pick(rows, contiguousStretches(rows.length, cap, STRETCHES));
  return undersample(sample, stretches, random, 'rows under the cap');
}
