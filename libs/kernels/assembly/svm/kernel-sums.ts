import { allocate, arenaTop, rewindArena } from '../arena';
import { BLOCK_ROWS, distancesToKernel, LINE_BYTES, Points } from './points';

/** Beyond this squared distance a kernel value is under 4e-9, and is left out. */
const REACH: f32 = 28;
/** Sources whose kernel lines are held at once: 8 KB. */
const TILE_SOURCES = 128;
/** Terms added in f32 before the sum moves to f64. Weights of opposite signs can be large and nearly cancel. */
const SHORT_SUM = 16;

/** Writes the lowest and the highest value of each feature of a block. */
function measureBox(block: usize, features: i32, box: usize): void {
  for (let feature = 0; feature < features; feature++) {
    const line = block + feature * LINE_BYTES;
    let low = load<f32>(line);
    let high = low;
    for (let offset = 4; offset < LINE_BYTES; offset += 4) {
      low = min(low, load<f32>(line + offset));
      high = max(high, load<f32>(line + offset));
    }
    store<f32>(box + (feature << 3), low);
    store<f32>(box + (feature << 3), high, 4);
  }
}

class Box {
  @inline static addGap(sum: v128, values: v128, low: v128, high: v128): v128 {
    return Points.addSquare(sum, values, f32x4.pmin(f32x4.pmax(values, low), high));
  }

  @inline static reached(squaredGaps: v128): i32 {
    return i32x4.bitmask(f32x4.lt(squaredGaps, f32x4.splat(REACH)));
  }
}

/** Lists the sources within reach of a box, and returns how many there are. */
function listNear(box: usize, sources: usize, count: i32, features: i32, near: usize): i32 {
  let found = 0;
  let line = sources;
  for (let first = 0; first < count; first += BLOCK_ROWS) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let side = box; side < box + (features << 3); side += 8, line += LINE_BYTES) {
      const low = v128.load32_splat(side);
      const high = v128.load32_splat(side, 4);
      a = Box.addGap(a, v128.load(line), low, high);
      b = Box.addGap(b, v128.load(line, 16), low, high);
      c = Box.addGap(c, v128.load(line, 32), low, high);
      d = Box.addGap(d, v128.load(line, 48), low, high);
    }
    let mask = Box.reached(a) | (Box.reached(b) << 4) | (Box.reached(c) << 8) | (Box.reached(d) << 12);
    mask &= (1 << min(count - first, BLOCK_ROWS)) - 1;
    for (; mask != 0; mask &= mask - 1) store<i32>(near + (found++ << 2), first + ctz(mask));
  }
  return found;
}

class Sums {
  /** Adds four f32 lanes to four f64 sums. */
  @inline static add(sums: usize, lanes: v128): void {
    const upper = v128.shuffle<f32>(lanes, lanes, 2, 3, 2, 3);
    v128.store(sums, f64x2.add(v128.load(sums), f64x2.promote_low_f32x4(lanes)));
    v128.store(sums, f64x2.add(v128.load(sums, 16), f64x2.promote_low_f32x4(upper)), 16);
  }
}

function addWeightedLines(tile: usize, near: usize, count: i32, weights: usize, sums: usize): void {
  for (let first = 0; first < count; first += SHORT_SUM) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = first, end = min(count, first + SHORT_SUM); at < end; at++) {
      const weight = v128.load32_splat(weights + (load<i32>(near + (at << 2)) << 2));
      const line = tile + at * LINE_BYTES;
      a = f32x4.add(a, f32x4.mul(weight, v128.load(line)));
      b = f32x4.add(b, f32x4.mul(weight, v128.load(line, 16)));
      c = f32x4.add(c, f32x4.mul(weight, v128.load(line, 32)));
      d = f32x4.add(d, f32x4.mul(weight, v128.load(line, 48)));
    }
    Sums.add(sums, a);
    Sums.add(sums + 32, b);
    Sums.add(sums + 64, c);
    Sums.add(sums + 96, d);
  }
}

function writeTile(block: usize, sources: usize, features: i32, near: usize, count: i32, tile: usize): void {
  for (let at = 0; at < count; at++) {
    const source = Points.row(sources, features, load<i32>(near + (at << 2)));
    Points.writeDistances(source, block, features, tile + at * LINE_BYTES);
  }
  distancesToKernel(tile, tile + count * LINE_BYTES);
}

/**
 * sums[output][target] += Σ weights[output][source] × K(source, target), with f32 weights and f64 sums, whose
 * rows are padded like the targets. Kernel values are recomputed, which costs about as much as fetching them
 * from a cache in main memory would. Clustered targets let most sources be skipped when gamma is large.
 */
export function addKernelSums(
  targets: usize,
  targetCount: i32,
  sources: usize,
  sourceCount: i32,
  features: i32,
  weights: usize,
  outputs: i32,
  sums: usize,
): void {
  const mark = arenaTop();
  const box = allocate(features << 3);
  const near = allocate(sourceCount << 2);
  const tile = allocate(TILE_SOURCES * LINE_BYTES);
  for (let target = 0; target < targetCount; target += BLOCK_ROWS) {
    const block = Points.row(targets, features, target);
    measureBox(block, features, box);
    const nearCount = listNear(box, sources, sourceCount, features, near);
    for (let first = 0; first < nearCount; first += TILE_SOURCES) {
      const count = min(TILE_SOURCES, nearCount - first);
      writeTile(block, sources, features, near + (first << 2), count, tile);
      for (let output = 0; output < outputs; output++) {
        const blockSums = sums + ((output * Points.padded(targetCount) + target) << 3);
        addWeightedLines(
          tile,
          near + (first << 2),
          count,
          weights + ((output * sourceCount) << 2),
          blockSums,
        );
      }
    }
  }
  rewindArena(mark);
}
