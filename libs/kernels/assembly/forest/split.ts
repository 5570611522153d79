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

/** The occupied bins as four words of bits, read in rising order without a branch. */
const WORDS = memory.data(32, 8);

class Occupied {
  @inline private static takeSixteen(at: usize): u64 {
    const bits = <u64>i8x16.bitmask(v128.load(at));
    v128.store(at, i32x4.splat(0));
    return bits;
  }

  /** Moves 64 flags into a word, and returns that word's bit if any was set. */
  @inline static gather(word: i32): i32 {
    const at = occupied + (word << 6);
    const low = Occupied.takeSixteen(at) | (Occupied.takeSixteen(at + 16) << 16);
    const bits = low | (Occupied.takeSixteen(at + 32) << 32) | (Occupied.takeSixteen(at + 48) << 48);
    store<u64>(WORDS + (word << 3), bits);
    return (<i32>(bits != 0)) << word;
  }
}

/** Tries a cut after each occupied bin. Returns whether the feature varies in this node. */
export function scanHistogram(feature: i32, tallies: usize, total: i64): bool {
  const binBytes = Sample.classes << 3;
  const table = terms;
  const lefts = leftTallies;
  for (let at = 0; at < binBytes; at += 8) store<i64>(lefts + at, 0);
  let words = Occupied.gather(0) | Occupied.gather(1) | Occupied.gather(2) | Occupied.gather(3);
  let left: i64 = 0;
  let best = Split.purity;
  let bestBins = 0; // the bins on either side of the best cut, a byte each
  let latestBins = 0;
  let purity: i64 = 0; // of the cut before the bin in hand
  while (words != 0) {
    const word = ctz(words);
    const bits = load<u64>(WORDS + (word << 3));
    const bin = (word << 6) + <i32>ctz(bits);
    store<u64>(WORDS + (word << 3), bits & (bits - 1));
    words ^= (<i32>((bits & (bits - 1)) == 0)) << word;
    latestBins = ((latestBins & 255) << 8) | bin;
    bestBins = select<i32>(latestBins, bestBins, purity > best);
    best = max(best, purity);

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
    const sum = isGini
      ? leftSum / <f64>leftDraws + rightSum / <f64>rightDraws
      : leftSum +
        rightSum -
        load<f64>(table + (leftDraws << 3)) -
        load<f64>(table + (rightDraws << 3)) +
        MOST_ENTROPY * Tally.draws(total);
    purity = select<i64>(
      reinterpret<i64>(sum),
      0,
      min(Tally.rows(left), Tally.rows(total - left)) >= leastLeafRows,
    );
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
  Split.purity = 0;
  let hasVaried = false;
  for (let drawn = 0; drawn < features && (drawn < featuresPerSplit || !hasVaried); drawn++) {
    const place = drawn + Draws.below(Draws.nth(seed, drawn), features - drawn);
    const feature = Ints.get(featureOrder, place);
    Ints.set(featureOrder, place, Ints.get(featureOrder, drawn));
    fillHistogram(list, count, Sample.column(feature));
    if (scanHistogram(feature, tallies, total)) hasVaried = true;
  }
  return Split.purity > 0;
}
