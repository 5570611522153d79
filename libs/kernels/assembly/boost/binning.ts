// Turns a column of floats into one byte a row.
//
//   bin     0         1            2           ...   last
//   holds   missing   x < cuts[1]  x < cuts[2] ...   the rest; its cut is the largest float
//
// Cuts are data values, as in XGBoost, so "bin <= b" and "x < cuts[b]" are the same test.

import { allocate, arenaTop, rewindArena } from '../arena';
import { Floats, Ints } from './arrays';
import { keyOf, sortKeys, valueOf } from './sort';

export const BINS = 256;
/** Quantiles come from this many values: 64 for each bin. */
const SAMPLED_VALUES = 16384;
const SEEN_BITS = 12;

/** Writes the sorted keys of `wanted` values spread evenly over the rows. Returns how many are not missing. */
export function sortSample(values: usize, count: i32, wanted: i32, keys: usize): i32 {
  const stride = <f64>count / wanted;
  let present = 0;
  for (let index = 0; index < wanted; index++) {
    // The offset within each stride varies, so that a periodic feature is not always seen at one phase.
    const offset = <f64>(<u32>index * 0x9e3779b9) / 4294967296;
    const row = wanted == count ? index : min(count - 1, <i32>((index + offset) * stride));
    const value = Floats.get(values, row);
    Ints.set(keys, present, keyOf(value));
    present += <i32>(value == value);
  }
  sortKeys(keys, present);
  return present;
}

/** As `sortSample` for all the rows, but leaving out most repeats, which a small cache recognises. */
export function sortUnseen(values: usize, count: i32, keys: usize): i32 {
  const seen = memory.data(4 << SEEN_BITS);
  memory.fill(seen, 0xff, 4 << SEEN_BITS); // NaN
  let kept = 0;
  for (let row = 0; row < count; row++) {
    const value = Floats.get(values, row);
    const line = (reinterpret<u32>(value) * 0x9e3779b9) >>> (32 - SEEN_BITS);
    if ((<i32>(value == Floats.get(seen, line))) | (<i32>(value != value))) continue;
    Floats.set(seen, line, value);
    Ints.set(keys, kept++, keyOf(value));
  }
  sortKeys(keys, kept);
  return kept;
}

function hasFewValues(keys: usize, count: i32, maxBins: i32): bool {
  let distinct = 1;
  for (let rank = 1; rank < count && distinct <= maxBins; rank++)
    distinct += <i32>(Ints.get(keys, rank) != Ints.get(keys, rank - 1));
  return distinct <= maxBins;
}

/** Gives each distinct value a bin if they fit, and otherwise fills the bins about equally. */
function cutSorted(keys: usize, count: i32, maxBins: i32, cuts: usize): i32 {
  const isEachValue = hasFewValues(keys, count, maxBins);
  let bin = 1;
  for (let start = 0; bin < maxBins; bin++) {
    // Sharing out what is left keeps one very common value from using up many bins.
    const binsLeft = maxBins - bin + 1;
    start += isEachValue ? 1 : max(1, (count - start + binsLeft / 2) / binsLeft);
    while (start < count && Ints.get(keys, start) == Ints.get(keys, start - 1)) start++;
    if (start >= count) break;
    Floats.set(cuts, bin, valueOf(Ints.get(keys, start)));
  }
  return bin + 1;
}

/** Writes BINS cuts. Returns the number of bins in use, the missing one included. */
export function findCuts(values: usize, count: i32, maxBin: i32, cuts: usize): i32 {
  const mark = arenaTop();
  const keys = allocate((<usize>count) << 2);
  const maxBins = min(maxBin, BINS - 1);
  let present = sortSample(values, count, min(count, SAMPLED_VALUES), keys);
  // A sample can miss a rare value that would have had a bin to itself.
  if (count > SAMPLED_VALUES && hasFewValues(keys, present, maxBins)) {
    present = sortUnseen(values, count, keys);
    if (!hasFewValues(keys, present, maxBins)) present = sortSample(values, count, count, keys);
  }
  Floats.set(cuts, 0, -Infinity);
  for (let bin = 1; bin < BINS; bin++) Floats.set(cuts, bin, f32.MAX_VALUE);
  const used = cutSorted(keys, present, maxBins, cuts);
  rewindArena(mark);
  return used;
}

class Cuts {
  /** How many of 16 ascending cuts a value reaches. NaN reaches none. */
  @inline static reached(value: v128, a: v128, b: v128, c: v128, d: v128): i32 {
    const low = i16x8.narrow_i32x4_s(f32x4.le(a, value), f32x4.le(b, value));
    const high = i16x8.narrow_i32x4_s(f32x4.le(c, value), f32x4.le(d, value));
    return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)));
  }
}

const coarseCuts = memory.data(64, 16);

/** Writes each value's bin, found among every 16th cut and then among 16. Returns whether all are below the largest float. */
export function assignBins(values: usize, count: i32, cuts: usize, bins: usize): bool {
  for (let index = 0; index < 15; index++) Floats.set(coarseCuts, index, Floats.get(cuts, 16 * index + 15));
  Floats.set(coarseCuts, 15, NaN);
  const a = v128.load(coarseCuts);
  const b = v128.load(coarseCuts, 16);
  const c = v128.load(coarseCuts, 32);
  const d = v128.load(coarseCuts, 48);
  let largest = f32x4.splat(0);
  for (const end = bins + count; bins < end; bins++, values += 4) {
    const value = v128.load32_splat(values);
    const coarse = Cuts.reached(value, a, b, c, d) << 4;
    const fine = cuts + (coarse << 2);
    const rest = Cuts.reached(
      value,
      v128.load(fine),
      v128.load(fine, 16),
      v128.load(fine, 32),
      v128.load(fine, 48),
    );
    store<u8>(bins, coarse + rest);
    largest = f32x4.pmax(largest, f32x4.abs(value));
  }
  return f32x4.extract_lane(largest, 0) < f32.MAX_VALUE;
}
