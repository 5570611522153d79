// A tile is a copy of some of a node's rows, for one band: small enough to stay in cache while it is read
// once for each pair of groups.
//
//   bins    [row][64 slots]    the chosen features' bins, packed
//   cells   [row]              the rows' gradient cells

import { allocate } from '../arena';
import { Ints } from './arrays';
import { Dataset } from './dataset';
import { Cell } from './gradients';
import { learner } from './learner';
import { Slots } from './slots';

export const TILE_ROWS = 2048;
export const TILE_ROW_BYTES: usize = 64;
/** Up to this many rows stay in the second-level cache. */
const CACHED_ROWS = 12000;

export class Tile {
  static bins: usize;
  static ranks: usize;
  static cells: usize;
}

export function allocateTile(): void {
  Tile.bins = allocate(<usize>(TILE_ROWS + 1) * TILE_ROW_BYTES);
  Tile.ranks = allocate(256 * TILE_ROW_BYTES);
  Tile.cells = allocate(TILE_ROWS * 16);
}

/** A `sign` of -1 makes the tile take its rows out of a histogram. */
export function gatherCells(rows: usize, count: i32, sign: i64): void {
  const source = learner.cells;
  const cells = Tile.cells;
  for (let index = 0; index < count; index++)
    store<i64>(cells + ((<usize>index) << 3), Cell.at(source, Ints.get(rows, index)) * sign);
}

/** WebAssembly cannot prefetch, but a loop that only loads keeps many cache misses in flight. */
function touchRows(rows: usize, count: i32, source: usize, rowBytes: usize): void {
  const end = rows + ((<usize>count) << 2);
  let sum = 0;
  do sum += load<u8>(source + <usize>load<i32>(rows) * rowBytes);
  while ((rows += 4) < end);
  store<i32>(Tile.bins, sum); // so that the loads are not optimised away
}

/** Here and in the other loops over a tile, `count` is at least 1. */
export function gatherBins(rows: usize, count: i32, band: i32): void {
  if (Dataset.rows > CACHED_ROWS) touchRows(rows, count, Dataset.band(band), Dataset.rowBytes);
  const packing = Slots.packing(band);
  const shuffle0 = packing.shuffle0;
  const shuffle1 = packing.shuffle1;
  const shuffle2 = packing.shuffle2;
  const shuffle3 = packing.shuffle3;
  const start1 = packing.start1;
  const start2 = packing.start2;
  const start3 = packing.start3;
  const padding = packing.end;
  const source = Dataset.band(band);
  const rowBytes = Dataset.rowBytes;
  let to = Tile.bins;
  const end = rows + ((<usize>count) << 2);
  const isNarrow = start2 == padding;
  do {
    const from = source + <usize>load<i32>(rows) * rowBytes;
    // Each store overwrites the unused end of the one before.
    v128.store(to, i8x16.swizzle(v128.load(from), shuffle0));
    v128.store(to + start1, i8x16.swizzle(v128.load(from, 16), shuffle1));
    if (!isNarrow) {
      v128.store(to + start2, i8x16.swizzle(v128.load(from, 32), shuffle2));
      v128.store(to + start3, i8x16.swizzle(v128.load(from, 48), shuffle3));
    }
    store<u32>(to + padding, 0); // the unused slots of the last group are all missing
    to += TILE_ROW_BYTES;
  } while ((rows += 4) < end);
}

/**
 * Renumbers the bins of under 255 rows by their rank among those rows, which keeps their order and ties.
 * A histogram of the ranks is only `count + 1` bins high. Missing values stay at 0.
 */
export function rankBins(count: i32, slots: i32): void {
  const bytes = <usize>count * TILE_ROW_BYTES;
  const one = i8x16.splat(1);
  for (let slot: usize = 0; slot < <usize>slots; slot += 16) {
    const first = Tile.bins + slot;
    const end = first + bytes;
    // Signed bytes compare in one instruction.
    for (let at = first; at < end; at += TILE_ROW_BYTES) {
      v128.store(at + Tile.ranks - Tile.bins, i8x16.min_u(v128.load(at), one));
      v128.store(at, v128.xor(v128.load(at), i8x16.splat(-128)));
    }
    for (
      let at = first, to = Tile.ranks + slot;
      at < end;
      at += 4 * TILE_ROW_BYTES, to += 4 * TILE_ROW_BYTES
    ) {
      const a = v128.load(at);
      const b = v128.load(at, TILE_ROW_BYTES);
      const c = v128.load(at, 2 * TILE_ROW_BYTES);
      const d = v128.load(at, 3 * TILE_ROW_BYTES);
      let rankA = v128.load(to);
      let rankB = v128.load(to, TILE_ROW_BYTES);
      let rankC = v128.load(to, 2 * TILE_ROW_BYTES);
      let rankD = v128.load(to, 3 * TILE_ROW_BYTES);
      for (let otherAt = first; otherAt < end; otherAt += TILE_ROW_BYTES) {
        const other = v128.load(otherAt);
        rankA = i8x16.sub(rankA, i8x16.gt_s(a, other));
        rankB = i8x16.sub(rankB, i8x16.gt_s(b, other));
        rankC = i8x16.sub(rankC, i8x16.gt_s(c, other));
        rankD = i8x16.sub(rankD, i8x16.gt_s(d, other));
      }
      v128.store(to, rankA);
      v128.store(to, rankB, TILE_ROW_BYTES);
      v128.store(to, rankC, 2 * TILE_ROW_BYTES);
      v128.store(to, rankD, 3 * TILE_ROW_BYTES);
    }
  }
}

/** Of the listed rows' bins in a column, the one that `rankBins` gave this rank. */
export function binOfRank(rows: usize, count: i32, column: usize, rank: i32): i32 {
  const bins = Tile.ranks;
  for (let index = 0; index < count; index++)
    store<u8>(bins + index, load<u8>(column + Ints.get(rows, index)));
  v128.store(bins + count, i8x16.splat(-1));
  // A row's rank is 1 plus the number of rows below it, so this is the bin of the rank-th lowest row.
  let bin = 0;
  for (let bit = 128; bit > 0; bit >>= 1) {
    const trial = i8x16.splat(<i8>(bin + bit));
    let below = 0;
    for (let index = 0; index < count; index += 16)
      below += popcnt(i8x16.bitmask(i8x16.lt_u(v128.load(bins + index), trial)));
    bin += bit & -(<i32>(below < rank));
  }
  return bin;
}
