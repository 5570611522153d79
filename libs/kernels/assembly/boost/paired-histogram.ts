// Two models with the same seed draw the same sample, so their root histograms read the same bins. Adding
// a vector of both their cells costs no more than adding one, and the roots are about half of all additions.
//
//   [group][256 bins][4 slots][2 models]     16 KB a group

import { Ints } from './arrays';
import { Dataset } from './dataset';
import { Cell } from './gradients';
import { BIN_BYTES, GROUP_BYTES, Histogram } from './layout';
import { Learner } from './learner';
import { GROUP_SLOTS, Slots } from './slots';
import { gatherBins, Tile, TILE_ROW_BYTES, TILE_ROWS } from './tile';

const PAIRED_BIN_BYTES: usize = BIN_BYTES * 2;

export function gatherPairs(rows: usize, count: i32, first: Learner, second: Learner): void {
  const firstCells = first.cells;
  const secondCells = second.cells;
  for (let index = 0, to = Tile.cells; index < count; index++, to += 16) {
    const row = Ints.get(rows, index);
    store<i64>(to, Cell.at(firstCells, row));
    store<i64>(to, Cell.at(secondCells, row), 8);
  }
}

class Update {
  @inline static addRow(group: usize, bins: usize, cells: v128): void {
    let at = group + <usize>load<u8>(bins, 0) * PAIRED_BIN_BYTES;
    v128.store(at, i64x2.add(v128.load(at, 0), cells), 0);
    at = group + <usize>load<u8>(bins, 1) * PAIRED_BIN_BYTES;
    v128.store(at, i64x2.add(v128.load(at, 16), cells), 16);
    at = group + <usize>load<u8>(bins, 2) * PAIRED_BIN_BYTES;
    v128.store(at, i64x2.add(v128.load(at, 32), cells), 32);
    at = group + <usize>load<u8>(bins, 3) * PAIRED_BIN_BYTES;
    v128.store(at, i64x2.add(v128.load(at, 48), cells), 48);
  }
}

/**
 * Neighbouring rows of a time series often share a bin, and each addition would then wait for the last one.
 * So rows are taken from the two halves of the tile in turn.
 */
export function addPairsToGroup(group: usize, bins: usize, count: i32): void {
  const half = <usize>(count >> 1);
  let pairs = Tile.cells;
  if (count & 1) {
    Update.addRow(group, bins, v128.load(pairs));
    bins += TILE_ROW_BYTES;
    pairs += 16;
  }
  if (half == 0) return;
  const toLaterBins = half * TILE_ROW_BYTES;
  const toLaterPairs = half << 4;
  const end = pairs + toLaterPairs;
  do {
    Update.addRow(group, bins, v128.load(pairs));
    Update.addRow(group, bins + toLaterBins, v128.load(pairs + toLaterPairs));
    bins += TILE_ROW_BYTES;
  } while ((pairs += 16) < end);
}

/** Moves a paired group into two ordinary ones, leaving zeros for the next round. */
export function separateGroup(paired: usize, first: usize, second: usize, bytes: usize): void {
  const zero = i64x2.splat(0);
  for (const end = first + bytes; first < end; first += 16, second += 16, paired += 32) {
    const one = v128.load(paired);
    const next = v128.load(paired, 16);
    v128.store(first, v128.shuffle<i64>(one, next, 0, 2));
    v128.store(second, v128.shuffle<i64>(one, next, 1, 3));
    v128.store(paired, zero);
    v128.store(paired, zero, 16);
  }
}

/** Builds both learners' histograms of the listed rows. `paired` is twice a histogram's size, and zero. */
export function buildPairedHistograms(
  paired: usize,
  rows: usize,
  count: i32,
  first: Learner,
  firstHistogram: usize,
  second: Learner,
  secondHistogram: usize,
): void {
  for (let start = 0; start < count; start += TILE_ROWS) {
    const tileRows = rows + ((<usize>start) << 2);
    const size = min(TILE_ROWS, count - start);
    gatherPairs(tileRows, size, first, second);
    for (let band = 0; band < Dataset.bandCount; band++) {
      const packing = Slots.packing(band);
      if (packing.groups > 0) gatherBins(tileRows, size, band);
      for (let group = 0; group < packing.groups; group++) {
        const target = paired + <usize>(packing.firstGroup + group) * 2 * GROUP_BYTES;
        addPairsToGroup(target, Tile.bins + group * GROUP_SLOTS, size);
      }
    }
  }
  for (let group = 0; group < Slots.groups; group++)
    separateGroup(
      paired + <usize>group * 2 * GROUP_BYTES,
      Histogram.group(firstHistogram, group),
      Histogram.group(secondHistogram, group),
      Histogram.usedBytes(Slots.height(group)),
    );
}
