// A side's purity is Σ count² / total under Gini, and Σ count × ln count - total × ln total under entropy.
// The split whose two sides add up to the most is the one that removes the most impurity.

import { allocate, allocateZeroed } from '../arena';
import { Ints } from '../boost/arrays';
import { BINS } from '../boost/binning';
import { Draws } from '../draws';
import { Sample, Tally } from './sample';

/** The best split found for the current node. Rows whose bin is at most `bin` go left. */
export class Split {
  /** The bits of a positive f64, which order as integers do and compare without a branch. Zero if there is none. */
  static purity: i64;
  static feature: i32;
  static bin: i32;
}

/** Over ln 256, the most that a row can add. It keeps purities under entropy positive. */
const MOST_ENTROPY: f64 = 6;

let isGini = true;
let featuresPerSplit = 0;
let leastLeafRows = 0;
/** f64: what a class with this count adds to the sum. */
let terms: usize = 0;
/** [bin][class] tallies. A scan leaves them cleared. */
let histogram: usize = 0;
let featureOrder: usize = 0;

export function startSplitting(gini: bool, maxFeatures: i32, minSamplesLeaf: i32): void {
  isGini = gini;
  featuresPerSplit = maxFeatures;
  leastLeafRows = minSamplesLeaf;
  terms = allocateZeroed((Sample.rows + 1) << 3);
  for (let count = 1; count <= Sample.rows; count++)
    store<f64>(terms + (count << 3), <f64>count * (gini ? <f64>count : Math.log(count)));
  histogram = allocateZeroed((BINS * Sample.classes) << 3);
  featureOrder = allocate(Sample.features << 2);
}

// At fixed addresses, which leaves the loops more registers.
/** A flag for each bin that holds a row. */
const OCCUPIED = memory.data(BINS, 16);
const BIN_LIST = memory.data(BINS + 4);
/** For each of up to 256 classes, two i32: its draws left of the cut, and in the whole node. */
const SIDES = memory.data(256 * 8, 8);

class Flags {
  /** Clears sixteen flags, and returns them as bits. */
  @inline static take(at: usize): u64 {
    const bits = <u64>i8x16.bitmask(v128.load(at));
    v128.store(at, i32x4.splat(0));
    return bits;
  }
}

/** Tallies the listed rows by bin. Lists the occupied bins in `BIN_LIST`, and returns how many there are. */
export function fillHistogram(list: usize, rows: i32, column: usize): i32 {
  const marks = Sample.marks;
  const cells = histogram;
  const binBytes = Sample.classes << 3;
  for (const end = list + (rows << 2); list < end; list += 4) {
    const row = load<i32>(list);
    const bin = <i32>load<u8>(column + row);
    Tally.addRow(cells + bin * binBytes, Ints.get(marks, row));
    store<u8>(bin, 255, OCCUPIED);
  }
  let count = 0;
  for (let first = 0, at = OCCUPIED; first < BINS; first += 64, at += 64) {
    let bits =
      Flags.take(at) |
      (Flags.take(at + 16) << 16) |
      (Flags.take(at + 32) << 32) |
      (Flags.take(at + 48) << 48);
    let next = count;
    count += <i32>popcnt(bits);
    // Four at a time, whether or not that many are left, so that small nodes have no branch to mispredict.
    do {
      store<u8>(next, first + <i32>ctz(bits), BIN_LIST);
      store<u8>(next, first + <i32>ctz((bits &= bits - 1)), BIN_LIST + 1);
      store<u8>(next, first + <i32>ctz((bits &= bits - 1)), BIN_LIST + 2);
      store<u8>(next, first + <i32>ctz((bits &= bits - 1)), BIN_LIST + 3);
      bits &= bits - 1;
      next += 4;
    } while (bits != 0);
  }
  return count;
}

/**
 * Tries a cut after each listed bin but the last, and clears their cells. Returns the best purity, with its
 * position in the list as its lowest byte, or zero.
 */
export function scanBins(count: i32, tallies: usize, total: i64): i64 {
  const binBytes = Sample.classes << 3;
  const table = terms;
  for (let at = 0; at < binBytes; at += 8) store<i64>(at, load<i64>(tallies + at) << 32, SIDES);
  let left: i64 = 0;
  let best: i64 = 0;
  for (let position = 0; position < count - 1; position++) {
    const cell = histogram + <i32>load<u8>(position, BIN_LIST) * binBytes;
    let leftSum: f64 = 0;
    let rightSum: f64 = 0;
    let at = binBytes;
    do {
      at -= 8;
      const moved = load<i64>(cell + at);
      const onLeft = load<i32>(at, SIDES) + Tally.draws(moved);
      const onRight = load<i32>(at, SIDES + 4) - onLeft;
      store<i64>(cell + at, 0);
      store<i32>(at, onLeft, SIDES);
      left += moved;
      leftSum += load<f64>(table + (onLeft << 3));
      rightSum += load<f64>(table + (onRight << 3));
    } while (at != 0);
    if (Tally.rows(left) < leastLeafRows || Tally.rows(total - left) < leastLeafRows) continue;
    const leftDraws = Tally.draws(left);
    const rightDraws = Tally.draws(total - left);
    const purity = isGini
      ? leftSum / <f64>leftDraws + rightSum / <f64>rightDraws
      : leftSum +
        rightSum -
        load<f64>(table + (leftDraws << 3)) -
        load<f64>(table + (rightDraws << 3)) +
        MOST_ENTROPY * Tally.draws(total);
    best = max(best, (reinterpret<i64>(purity) & ~255) | position);
  }
  const last = histogram + <i32>load<u8>(count - 1, BIN_LIST) * binBytes;
  for (let at = 0; at < binBytes; at += 8) store<i64>(last + at, 0);
  return best;
}

/** Draws the node's features, and more until one varies. Returns whether `Split` holds a split. */
export function findSplit(seed: u64, list: usize, count: i32, tallies: usize, total: i64): bool {
  const features = Sample.features;
  for (let feature = 0; feature < features; feature++) Ints.set(featureOrder, feature, feature);
  Split.purity = 0;
  let hasVaried = false;
  for (let drawn = 0; drawn < features && (drawn < featuresPerSplit || !hasVaried); drawn++) {
    const place = drawn + Draws.below(Draws.nth(seed, drawn), features - drawn);
    const feature = Ints.get(featureOrder, place);
    Ints.set(featureOrder, place, Ints.get(featureOrder, drawn));
    const binCount = fillHistogram(list, count, Sample.column(feature));
    if (binCount > 1) hasVaried = true;
    const best = scanBins(binCount, tallies, total);
    // The position takes no part in this comparison, so that a tie goes to the feature drawn first.
    if ((best & ~255) <= Split.purity) continue;
    Split.purity = best & ~255;
    Split.feature = feature;
    // Midway through the empty bins, as scikit-learn cuts midway between two values.
    const position = (<i32>best) & 255;
    Split.bin = (<i32>load<u8>(position, BIN_LIST) + <i32>load<u8>(position + 1, BIN_LIST) - 1) >> 1;
  }
  return Split.purity > 0;
}
