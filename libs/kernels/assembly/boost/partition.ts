import { Ints } from './arrays';

/**
 * Copies a list of rows to `to`: those whose bin lies from `firstBin` to `lastBin` at the front, and the
 * others at the back, reversed. Returns how many are at the front. Both stores always happen, so no branch
 * depends on the data.
 */
export function partition(
  from: usize,
  to: usize,
  count: i32,
  column: usize,
  firstBin: u32,
  lastBin: u32,
): i32 {
  const span = lastBin - firstBin;
  const end = from + ((<usize>count) << 2);
  let front = to;
  let back = to + ((<usize>count) << 2) - 4;
  for (; from < end; from += 4) {
    const row = load<i32>(from);
    const step = (<usize>(<u32>load<u8>(column + row) - firstBin <= span)) << 2;
    store<i32>(front, row);
    store<i32>(back, row);
    front += step;
    back += step - 4;
  }
  return <i32>((front - to) >> 2);
}

/** The bin that `rankBins` gave this rank, or the highest one ranked below it. */
export function binOfRank(rows: usize, count: i32, column: usize, rank: i32): i32 {
  // A row's rank is 1 plus the number of rows below it, so this is the bin of the rank-th lowest row.
  let bin = 0;
  for (let bit = 128; bit > 0; bit >>= 1) {
    let below = 0;
    for (let index = 0; index < count; index++)
      below += <i32>(<i32>load<u8>(column + Ints.get(rows, index)) < bin + bit);
    if (below < rank) bin += bit;
  }
  return bin;
}
