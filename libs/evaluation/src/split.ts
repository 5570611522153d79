/** Rows `start` up to, but not including, `end`. */
export type RowRange = [start: number, end: number];

export interface TimeSplit {
  train: RowRange;
  validation: RowRange;
  test: RowRange;
}

export interface SplitShares {
  validation_split: number;
  test_split: number;
}

/** 1 - 0.1 - 0.2 is not quite 0.7 in floating point, which would move a boundary by a row. */
const tidy = (share: number): number => Number(share.toFixed(10));

/** Splits `samples + 2 * gap` rows in time order, leaving `gap` rows unused before validation and before test. */
export function splitByTime(
  samples: number,
  gap: number,
  { validation_split, test_split }: SplitShares,
): TimeSplit {
  const trainEnd = Math.floor(samples * tidy(1 - validation_split - test_split));
  const validationEnd = Math.floor(samples * tidy(1 - test_split));
  return {
    train: [0, trainEnd],
    validation: [trainEnd + gap, validationEnd + gap],
    test: [validationEnd + 2 * gap, samples + 2 * gap],
  };
}
