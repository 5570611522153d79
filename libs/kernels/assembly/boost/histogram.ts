// A histogram holds the sum of the gradient cells in each bin of each slot.
//
//   [group][256 bins][4 slots]     8 bytes a cell, so 32 a bin and 8 KB a group
//
// Two groups are filled at a time, which fits the first-level cache.

import { BINS } from './binning';
import { Dataset } from './dataset';
import { GROUP_SLOTS, Slots } from './slots';
import { gatherBins, gatherCells, rankBins, Tile, TILE_ROW_BYTES, TILE_ROWS } from './tile';

export const BIN_BYTES: usize = GROUP_SLOTS * 8;
/** The padding keeps the low bins of every group from sharing the same few cache sets. */
export const GROUP_BYTES: usize = <usize>BINS * BIN_BYTES + 1088;

export class Histogram {
  @inline static group(histogram: usize, group: i32): usize {
    return histogram + <usize>group * GROUP_BYTES;
  }

  /** Adds one row's cell to the four slots whose bins are at `bins`. */
  @inline static addRow(group: usize, bins: usize, cell: i64): void {
    const a = group + <usize>load<u8>(bins, 0) * BIN_BYTES;
    store<i64>(a, load<i64>(a, 0) + cell, 0);
    const b = group + <usize>load<u8>(bins, 1) * BIN_BYTES;
    store<i64>(b, load<i64>(b, 8) + cell, 8);
    const c = group + <usize>load<u8>(bins, 2) * BIN_BYTES;
    store<i64>(c, load<i64>(c, 16) + cell, 16);
    const d = group + <usize>load<u8>(bins, 3) * BIN_BYTES;
    store<i64>(d, load<i64>(d, 24) + cell, 24);
  }
}

export function addToGroup(group: usize, bins: usize, count: i32): void {
  for (let at = Tile.cells, end = at + ((<usize>count) << 3); at < end; at += 8, bins += TILE_ROW_BYTES)
    Histogram.addRow(group, bins, load<i64>(at));
}

export function addToTwoGroups(group: usize, bins: usize, count: i32): void {
  const nextGroup = group + GROUP_BYTES;
  for (let at = Tile.cells, end = at + ((<usize>count) << 3); at < end; at += 8, bins += TILE_ROW_BYTES) {
    const cell = load<i64>(at);
    Histogram.addRow(group, bins, cell);
    Histogram.addRow(nextGroup, bins + GROUP_SLOTS, cell);
  }
}

function addTile(histogram: usize, band: i32, bins: usize, count: i32): void {
  const packing = Slots.packing(band);
  for (let group = 0; group < packing.groups; group += 2) {
    const target = Histogram.group(histogram, packing.firstGroup + group);
    if (group + 1 < packing.groups) addToTwoGroups(target, bins + group * GROUP_SLOTS, count);
    else addToGroup(target, bins + group * GROUP_SLOTS, count);
  }
}

/** Adds the listed rows to a histogram, or with a `sign` of -1 takes them out. */
export function addRows(histogram: usize, rows: usize, count: i32, sign: i64): void {
  for (let start = 0; start < count; start += TILE_ROWS) {
    const tileRows = rows + ((<usize>start) << 2);
    const size = min(TILE_ROWS, count - start);
    gatherCells(tileRows, size, sign);
    for (let band = 0; band < Dataset.bandCount; band++) {
      if (Slots.packing(band).groups == 0) continue;
      gatherBins(tileRows, size, band);
      addTile(histogram, band, Tile.bins, size);
    }
  }
}

function clear(histogram: usize, mostBins: i32): void {
  for (let group = 0; group < Slots.groups; group++)
    memory.fill(Histogram.group(histogram, group), 0, <usize>mostBins * BIN_BYTES);
}

export function buildHistogram(histogram: usize, rows: usize, count: i32): void {
  for (let group = 0; group < Slots.groups; group++)
    memory.fill(Histogram.group(histogram, group), 0, <usize>Slots.height(group) * BIN_BYTES);
  addRows(histogram, rows, count, 1);
}

/** For a node of few rows: a histogram of their ranks, `count + 1` bins high, which is quicker to search. */
export function buildRankHistogram(histogram: usize, rows: usize, count: i32): void {
  clear(histogram, count + 1);
  gatherCells(rows, count, 1);
  for (let band = 0; band < Dataset.bandCount; band++) {
    gatherBins(rows, count, band);
    rankBins(count, Slots.packing(band).groups * GROUP_SLOTS);
    addTile(histogram, band, Tile.ranks, count);
  }
}

/** Turns a parent's histogram into one child's, given the other's. */
export function subtractHistogram(parent: usize, child: usize): void {
  for (let group = 0; group < Slots.groups; group++) {
    let from = Histogram.group(child, group);
    let to = Histogram.group(parent, group);
    for (
      const end = to + <usize>Slots.height(group) * BIN_BYTES;
      to < end;
      to += BIN_BYTES, from += BIN_BYTES
    ) {
      v128.store(to, i64x2.sub(v128.load(to), v128.load(from)));
      v128.store(to, i64x2.sub(v128.load(to, 16), v128.load(from, 16)), 16);
    }
  }
}
