// A side's purity is Σ count² / total under Gini, and Σ count × ln count - total × ln total under entropy.
// The split whose two sides add up to the most is the one that removes the most impurity.

import { allocate, allocateZeroed } from '../arena';
import { Ints } from '../boost/arrays';
import { BINS } from '../boost/binning';
import { Draws } from '../draws';
import { Sample, Tally } from './sample';

/** The best split found for the current node. Rows whose bin is at most `bin` go left. */
export class Split {
  static purity: f64;
  static feature: i32;
  static bin: i32;
}

let isGini = true;
let featuresPerSplit = 0;
let leastLeafRows = 0;
/** f64: what a class with this count adds to the sum. */
let terms: usize = 0;
/** [bin][class] tallies, and a flag for each bin in use. A scan leaves both cleared. */
let histogram: usize = 0;
let occupied: usize = 0;
let leftTallies: usize = 0;
let featureOrder: usize = 0;

export function startSplitting(gini: bool, maxFeatures: i32, minSamplesLeaf: i32): void {
  isGini = gini;
  featuresPerSplit = maxFeatures;
  leastLeafRows = minSamplesLeaf;
  terms = allocateZeroed((Sample.rows + 1) << 3);
  for (let count = 1; count <= Sample.rows; count++)
    store<f64>(terms + (count << 3), <f64>count * (gini ? <f64>count : Math.log(count)));
  histogram = allocateZeroed((BINS * Sample.classes) << 3);
  occupied = allocateZeroed(BINS);
  leftTallies = allocate(Sample.classes << 3);
  featureOrder = allocate(Sample.features << 2);
}

export function fillHistogram(list: usize, count: i32, column: usize): void {
  const marks = Sample.marks;
  const cells = histogram;
  const flags = occupied;
  const binBytes = Sample.classes << 3;
  for (const end = list + (count << 2); list < end; list += 4) {
    const row = load<i32>(list);
    const bin = <i32>load<u8>(column + row);
    Tally.addRow(cells + bin * binBytes, Ints.get(marks, row));
    store<u8>(flags + bin, 255);
  }
}

class Flags {
  /** Clears sixteen flags, and returns them as bits. */
  @inline static take(at: usize): u64 {
    const bits = <u64>i8x16.bitmask(v128.load(at));
    v128.store(at, i32x4.splat(0));
    return bits;
  }
}

/** Tries a cut after each occupied bin. Returns whether the feature varies in this node. */
export function scanHistogram(feature: i32, tallies: usize, total: i64): bool {
  const binBytes = Sample.classes << 3;
  const table = terms;
  const lefts = leftTallies;
  for (let at = 0; at < binBytes; at += 8) store<i64>(lefts + at, 0);
  let left: i64 = 0;
  let best = Split.purity;
  let bestBins = 0; // the bins on either side of the best cut, a byte each
  let latestBins = 0;
  let purity: f64 = -Infinity; // of the cut before the bin in hand
  for (let first = 0; first < BINS; first += 64) {
    const flags = occupied + first;
    let bits =
      Flags.take(flags) |
      (Flags.take(flags + 16) << 16) |
      (Flags.take(flags + 32) << 32) |
      (Flags.take(flags + 48) << 48);
    for (; bits != 0; bits &= bits - 1) {
      const bin = first + <i32>ctz(bits);
      latestBins = ((latestBins & 255) << 8) | bin;
      if (purity > best) {
        best = purity;
        bestBins = latestBins;
      }
      const cell = histogram + bin * binBytes;
      let leftSum: f64 = 0;
      let rightSum: f64 = 0;
      for (let at = 0; at < binBytes; at += 8) {
        const added = load<i64>(cell + at);
        const tally = load<i64>(lefts + at) + added;
        store<i64>(cell + at, 0);
        store<i64>(lefts + at, tally);
        left += added;
        leftSum += load<f64>(table + (Tally.draws(tally) << 3));
        rightSum += load<f64>(table + ((load<i32>(tallies + at) - Tally.draws(tally)) << 3));
      }
      const leftDraws = Tally.draws(left);
      const rightDraws = Tally.draws(total - left);
      if (Tally.rows(left) < leastLeafRows || Tally.rows(total - left) < leastLeafRows) purity = -Infinity;
      else if (isGini) purity = leftSum / <f64>leftDraws + rightSum / <f64>rightDraws;
      else
        purity =
          leftSum + rightSum - load<f64>(table + (leftDraws << 3)) - load<f64>(table + (rightDraws << 3));
    }
  }
  if (bestBins != 0) {
    Split.purity = best;
    Split.feature = feature;
    // Midway through the empty bins, as scikit-learn cuts midway between two values.
    Split.bin = ((bestBins >> 8) + (bestBins & 255) - 1) >> 1;
  }
  return latestBins > 255;
}

/** Draws the node's features, and more until one varies. Returns whether `Split` holds a split. */
export function findSplit(seed: u64, list: usize, count: i32, tallies: usize, total: i64): bool {
  const features = Sample.features;
  for (let feature = 0; feature < features; feature++) Ints.set(featureOrder, feature, feature);
  Split.purity = -Infinity;
  let hasVaried = false;
  for (let drawn = 0; drawn < features && (drawn < featuresPerSplit || !hasVaried); drawn++) {
    const place = drawn + Draws.below(Draws.nth(seed, drawn), features - drawn);
    const feature = Ints.get(featureOrder, place);
    Ints.set(featureOrder, place, Ints.get(featureOrder, drawn));
    fillHistogram(list, count, Sample.column(feature));
    if (scanHistogram(feature, tallies, total)) hasVaried = true;
  }
  return Split.purity > -Infinity;
}
