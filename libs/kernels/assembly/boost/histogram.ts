// Builds histograms, two groups at a time, which fits the first-level cache.

import { Dataset } from './dataset';
import { BIN_BYTES, GROUP_BYTES, Histogram } from './layout';
import { GROUP_SLOTS, Slots } from './slots';
import { addSparseRows, isSparse } from './sparse';
import { gatherBins, gatherCells, rankBins, Tile, TILE_ROW_BYTES, TILE_ROWS } from './tile';

class Update {
  /** The vector unit does the addition, which leaves the integer unit to work out addresses. */
  @inline static sum(old: v128, cell: v128): f64 {
    return f64x2.extract_lane(i64x2.add(old, cell), 0);
  }

  /** Adds one row's cell to a group's four slots. `bins` points to the row's four bins. */
  @inline static addRow(group: usize, bins: usize, cell: v128): void {
    const a = group + <usize>load<u8>(bins, 0) * BIN_BYTES;
    store<f64>(a, Update.sum(v128.load64_zero(a, 0), cell), 0);
    const b = group + <usize>load<u8>(bins, 1) * BIN_BYTES;
    store<f64>(b, Update.sum(v128.load64_zero(b, 8), cell), 8);
    const c = group + <usize>load<u8>(bins, 2) * BIN_BYTES;
    store<f64>(c, Update.sum(v128.load64_zero(c, 16), cell), 16);
    const d = group + <usize>load<u8>(bins, 3) * BIN_BYTES;
    store<f64>(d, Update.sum(v128.load64_zero(d, 24), cell), 24);
  }
}

// Hot loops test at the bottom, because V8 moves the work that comes before a `for` loop into it.

export function addToGroup(group: usize, bins: usize, count: i32): void {
  let cells = Tile.cells;
  const end = cells + ((<usize>count) << 3);
  do {
    Update.addRow(group, bins, v128.load64_zero(cells));
    bins += TILE_ROW_BYTES;
  } while ((cells += 8) < end);
}

export function addToTwoGroups(group: usize, nextGroup: usize, bins: usize, count: i32): void {
  let cells = Tile.cells;
  const end = cells + ((<usize>count) << 3);
  do {
    const cell = v128.load64_zero(cells);
    Update.addRow(group, bins, cell);
    Update.addRow(nextGroup, bins + GROUP_SLOTS, cell);
    bins += TILE_ROW_BYTES;
  } while ((cells += 8) < end);
}

function addTile(histogram: usize, band: i32, bins: usize, count: i32): void {
  const packing = Slots.packing(band);
  for (let group = 0; group < packing.groups; group += 2) {
    const target = Histogram.group(histogram, packing.firstGroup + group);
    if (group + 1 < packing.groups)
      addToTwoGroups(target, target + GROUP_BYTES, bins + group * GROUP_SLOTS, count);
    else addToGroup(target, bins + group * GROUP_SLOTS, count);
  }
}

/** Adds the listed rows to a histogram, or with a `sign` of -1 takes them out. */
export function addRows(histogram: usize, rows: usize, count: i32, sign: i64): void {
  if (isSparse) return addSparseRows(histogram, rows, count, sign);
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

/** `memory.fill` would leave WebAssembly for a call into the runtime, which costs more than a few blocks. */
export function clearBytes(start: usize, bytes: usize): void {
  const zero = i64x2.splat(0);
  for (const end = start + bytes; start < end; start += 64) {
    v128.store(start, zero);
    v128.store(start, zero, 16);
    v128.store(start, zero, 32);
    v128.store(start, zero, 48);
  }
}

export function buildHistogram(histogram: usize, rows: usize, count: i32): void {
  for (let group = 0; group < Slots.groups; group++)
    memory.fill(Histogram.group(histogram, group), 0, Histogram.usedBytes(Slots.height(group)));
  addRows(histogram, rows, count, 1);
}

/** For a node of few rows: a histogram of their ranks, `count + 1` bins high, which is quicker to search. */
export function buildRankHistogram(histogram: usize, rows: usize, count: i32): void {
  for (let group = 0; group < Slots.groups; group++)
    clearBytes(Histogram.group(histogram, group), Histogram.usedBytes(count + 1));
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
    for (const end = to + Histogram.usedBytes(Slots.height(group)); to < end; to += 64, from += 64) {
      v128.store(to, i64x2.sub(v128.load(to), v128.load(from)));
      v128.store(to, i64x2.sub(v128.load(to, 16), v128.load(from, 16)), 16);
      v128.store(to, i64x2.sub(v128.load(to, 32), v128.load(from, 32)), 32);
      v128.store(to, i64x2.sub(v128.load(to, 48), v128.load(from, 48)), 48);
    }
  }
}

/** The sum of all the rows' cells, each of which is in one bin of any slot. */
export function totalOf(histogram: usize): i64 {
  let total: i64 = 0;
  for (let bin = 0; bin < Slots.height(0); bin++) total += load<i64>(histogram + <usize>bin * BIN_BYTES);
  return total;
}
