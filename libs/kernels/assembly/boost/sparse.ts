// Histograms of data in which most values of each feature share one bin: zeros, or missing values. Every row
// is counted in the usual bins at once, and then only its exceptions are moved.
//
//   starts       [row]                 where the row's exceptions begin
//   exceptions   [feature: 24 bits | bin: 8 bits]

import { allocate, allocateZeroed, arenaTop, rewindArena } from '../arena';
import { Ints } from './arrays';
import { BINS } from './binning';
import { BAND_FEATURES, Dataset } from './dataset';
import { Cell } from './gradients';
import { BIN_BYTES, Histogram } from './layout';
import { learner } from './learner';
import { Settings } from './settings';
import { Slots, UNUSED } from './slots';

/** An exception costs about twice as much as a dense addition, and is read even if its feature is not chosen. */
const MOST_EXCEPTIONS: f64 = 0.25;
const ROWS_POLLED = 256;

export let isSparse = false;
let usualBins: usize;
let starts: usize;
/** For each feature, where its bin 0 and its usual bin are in a histogram. */
let places: usize;
/** Features that the tree may not use are added here. */
let discarded: usize;

/** The commonest bin among some evenly spaced rows. */
function pollUsualBin(column: usize): i32 {
  const mark = arenaTop();
  const counts = allocateZeroed(BINS * 4);
  let usual = 0;
  for (let row = 0; row < Dataset.trainingRows; row += 1 + Dataset.trainingRows / ROWS_POLLED) {
    const bin = <i32>load<u8>(column + row);
    Ints.set(counts, bin, Ints.get(counts, bin) + 1);
    if (Ints.get(counts, bin) > Ints.get(counts, usual)) usual = bin;
  }
  rewindArena(mark);
  return usual;
}

/** A bit for each of the next 16 bins, or of the `left` that remain, that differs from `usual`. */
function exceptionMask(bins: usize, usual: v128, left: i32): i32 {
  return i8x16.bitmask(i8x16.ne(v128.load(bins), usual)) & ((1 << min(left, 16)) - 1);
}

export function countExceptions(feature: i32): i32 {
  const column = Dataset.column(feature);
  const usual = pollUsualBin(column);
  store<u8>(usualBins + feature, usual);
  let count = 0;
  for (let row = 0, rows = Dataset.trainingRows; row < rows; row += 16)
    count += popcnt(exceptionMask(column + row, i8x16.splat(<i8>usual), rows - row));
  return count;
}

/** Returns the address after the row's exceptions. */
export function listExceptions(row: i32, to: usize): usize {
  for (let first = 0; first < Dataset.features; first += 16) {
    const bins =
      Dataset.band(first / BAND_FEATURES) + <usize>row * Dataset.rowBytes + (first % BAND_FEATURES);
    let mask = exceptionMask(bins, v128.load(usualBins + first), Dataset.features - first);
    for (; mask != 0; mask &= mask - 1, to += 4)
      store<i32>(to, ((first + ctz(mask)) << 8) | load<u8>(bins + ctz(mask)));
  }
  return to;
}

/** Decides whether the dataset is sparse, and lists its exceptions if so. */
export function prepareSparse(): void {
  const rows = Dataset.trainingRows;
  const most = min(MOST_EXCEPTIONS * Settings.colsample * rows * Dataset.features, 2e8);
  usualBins = allocate(Dataset.features);
  let count: f64 = 0;
  for (let feature = 0; feature < Dataset.features && count < most; feature++)
    count += countExceptions(feature);
  isSparse = count < most;
  if (!isSparse) return;
  places = allocate(Dataset.features << 3);
  discarded = allocate(<usize>BINS * BIN_BYTES);
  starts = allocate((<usize>(rows + 1)) << 2);
  Ints.set(starts, 0, <i32>allocate((<usize>count) << 2));
  for (let row = 0; row < rows; row++)
    Ints.set(starts, row + 1, <i32>listExceptions(row, Ints.get(starts, row)));
}

function setPlace(feature: i32, firstBin: usize): void {
  store<usize>(places + (feature << 3), firstBin);
  store<usize>(places + (feature << 3), firstBin + <usize>load<u8>(usualBins + feature) * BIN_BYTES, 4);
}

function addCell(at: usize, cell: i64): void {
  store<i64>(at, load<i64>(at) + cell);
}

/** As `addRows`. */
export function addSparseRows(histogram: usize, rows: usize, count: i32, sign: i64): void {
  for (let feature = 0; feature < Dataset.features; feature++) setPlace(feature, discarded);
  const slots = Slots.count();
  for (let slot = 0; slot < slots; slot++)
    if (Slots.feature(slot) != UNUSED) setPlace(Slots.feature(slot), Histogram.slot(histogram, slot));

  const table = places;
  let total: i64 = 0;
  for (let index = 0; index < count; index++) {
    const row = Ints.get(rows, index);
    const cell = Cell.at(learner.cells, row) * sign;
    total += cell;
    for (let at = <usize>Ints.get(starts, row), end = <usize>Ints.get(starts, row + 1); at < end; at += 4) {
      const exception = load<u32>(at);
      const place = table + ((exception >> 8) << 3);
      addCell(load<usize>(place) + <usize>(exception & 0xff) * BIN_BYTES, cell);
      addCell(load<usize>(place, 4), -cell);
    }
  }
  for (let feature = 0; feature < Dataset.features; feature++)
    addCell(load<usize>(table + (feature << 3), 4), total);
}
