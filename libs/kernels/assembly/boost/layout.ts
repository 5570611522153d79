// A histogram holds the sum of the gradient cells in each bin of each slot.
//
//   [group][256 bins][4 slots]     8 bytes a cell, so 32 a bin and 8 KB a group

import { BINS } from './binning';
import { GROUP_SLOTS } from './slots';

export const BIN_BYTES: usize = GROUP_SLOTS * 8;
/** The split search reads whole blocks of bins, so the bins up to the end of a block must be zero. */
export const BLOCK_BINS = 8;
/** The padding keeps the low bins of every group from sharing the same few cache sets. */
export const GROUP_BYTES: usize = <usize>BINS * BIN_BYTES + 1088;

export class Histogram {
  @inline static group(histogram: usize, group: i32): usize {
    return histogram + <usize>group * GROUP_BYTES;
  }

  /** The slot's cell in bin 0. */
  @inline static slot(histogram: usize, slot: i32): usize {
    return Histogram.group(histogram, slot / GROUP_SLOTS) + (slot % GROUP_SLOTS) * 8;
  }

  @inline static usedBytes(height: i32): usize {
    return <usize>((height + BLOCK_BINS - 1) & -BLOCK_BINS) * BIN_BYTES;
  }
}
