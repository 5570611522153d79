// Turns a column of floats into one byte a row.
//
//   bin     0         1            2           ...   last
//   holds   missing   x < cuts[1]  x < cuts[2] ...   the rest; its cut is the largest float
//
// Cuts are data values, as in XGBoost, so "bin <= b" and "x < cuts[b]" are the same test.

import { allocate, allocateZeroed, arenaTop, rewindArena } from '../arena';
import { Floats, Ints } from './arrays';

export const BINS = 256;
const DIGITS = 256;

/** Maps a float's bits to an integer of the same order, and back. */
export function flipNegative(bits: i32): i32 {
  return bits ^ ((bits >> 31) & i32.MAX_VALUE);
}

/** Writes the sortable keys of the values that are present. Returns their number, or -1 if one is infinite. */
function readKeys(values: usize, count: i32, keys: usize): i32 {
  let present = 0;
  for (let row = 0; row < count; row++) {
    const value = Floats.get(values, row) + 0; // -0 becomes 0
    if (abs(value) >= f32.MAX_VALUE) return -1;
    Ints.set(keys, present, flipNegative(reinterpret<i32>(value)) ^ i32.MIN_VALUE);
    present += <i32>(value == value);
  }
  return present;
}

function valueOf(key: i32): f32 {
  return reinterpret<f32>(flipNegative(key ^ i32.MIN_VALUE));
}

/** One stable pass of a radix sort, on the given byte of each key. */
export function sortByByte(from: usize, to: usize, count: i32, byte: usize): void {
  const mark = arenaTop();
  const next = allocateZeroed(DIGITS * 4);
  const end = from + ((<usize>count) << 2);
  for (let key = from; key < end; key += 4) {
    const digit = <i32>load<u8>(key + byte);
    Ints.set(next, digit, Ints.get(next, digit) + 1);
  }
  for (let digit = 0, start = 0; digit < DIGITS; digit++) {
    const size = Ints.get(next, digit);
    Ints.set(next, digit, start);
    start += size;
  }
  for (let key = from; key < end; key += 4) {
    const digit = <i32>load<u8>(key + byte);
    const position = Ints.get(next, digit);
    Ints.set(to, position, load<i32>(key));
    Ints.set(next, digit, position + 1);
  }
  rewindArena(mark);
}

/** Gives each distinct value a bin if they fit, and otherwise fills the bins about equally. */
function cutSorted(keys: usize, count: i32, maxBins: i32, cuts: usize): i32 {
  let distinct = 1;
  for (let rank = 1; rank < count && distinct <= maxBins; rank++)
    distinct += <i32>(Ints.get(keys, rank) != Ints.get(keys, rank - 1));
  let bin = 1;
  for (let start = 0; bin < maxBins; bin++) {
    // Sharing out what is left keeps one very common value from using up many bins.
    const binsLeft = maxBins - bin + 1;
    start += distinct <= maxBins ? 1 : max(1, (count - start + binsLeft / 2) / binsLeft);
    while (start < count && Ints.get(keys, start) == Ints.get(keys, start - 1)) start++;
    if (start >= count) break;
    Floats.set(cuts, bin, valueOf(Ints.get(keys, start)));
  }
  return bin + 1;
}

/** Writes BINS cuts. Returns the number of bins in use, the missing one included, or -1 if a value is infinite. */
export function findCuts(values: usize, count: i32, maxBins: i32, cuts: usize): i32 {
  const mark = arenaTop();
  const keys = allocate((<usize>count) << 2);
  const spare = allocate((<usize>count) << 2);
  const present = readKeys(values, count, keys);
  if (present < 0) return -1;
  for (let byte: usize = 0; byte < 4; byte += 2) {
    sortByByte(keys, spare, present, byte);
    sortByByte(spare, keys, present, byte + 1);
  }
  Floats.set(cuts, 0, -Infinity);
  for (let bin = 1; bin < BINS; bin++) Floats.set(cuts, bin, f32.MAX_VALUE);
  const used = cutSorted(keys, present, min(maxBins, BINS - 1), cuts);
  rewindArena(mark);
  return used;
}

class Search {
  /** One branch-free step of a binary search. NaN passes no cut, so it stays in bin 0. */
  @inline static step(cut: usize, value: f32, stride: usize): usize {
    return cut + <usize>(value >= load<f32>(cut + (stride - 1) * 4)) * stride * 4;
  }
}

/** Writes each value's bin. It works on four rows at once, so it may write three bytes past the end. */
export function assignBins(values: usize, count: i32, cuts: usize, bins: usize): void {
  for (let row = 0; row < count; row += 4) {
    const a = Floats.get(values, row);
    const b = Floats.get(values, row + 1);
    const c = Floats.get(values, row + 2);
    const d = Floats.get(values, row + 3);
    let cutA = cuts;
    let cutB = cuts;
    let cutC = cuts;
    let cutD = cuts;
    for (let stride: usize = BINS / 2; stride > 0; stride >>= 1) {
      cutA = Search.step(cutA, a, stride);
      cutB = Search.step(cutB, b, stride);
      cutC = Search.step(cutC, c, stride);
      cutD = Search.step(cutD, d, stride);
    }
    store<u8>(bins + row, (cutA - cuts) >> 2, 0);
    store<u8>(bins + row, (cutB - cuts) >> 2, 1);
    store<u8>(bins + row, (cutC - cuts) >> 2, 2);
    store<u8>(bins + row, (cutD - cuts) >> 2, 3);
  }
}
