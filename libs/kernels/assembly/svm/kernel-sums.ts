import { allocate, allocateZeroed, arenaTop, rewindArena } from '../arena';
import { BLOCK_ROWS, distancesToKernel, LINE_BYTES, Points } from './points';

/** Sources whose kernel lines are held at once: 8 KB. */
const TILE_SOURCES = 128;
/** Terms added in f32 before the sum moves to f64. Weights of opposite signs can be large and nearly cancel. */
const SHORT_SUM = 16;

/** Writes the lowest and the highest value of each feature of a block. */
function measureBox(block: usize, features: i32, box: usize): void {
  for (let feature = 0; feature < features; feature++) {
    const line = block + feature * LINE_BYTES;
    const a = v128.load(line);
    const b = v128.load(line, 16);
    const c = v128.load(line, 32);
    const d = v128.load(line, 48);
    store<f32>(box + (feature << 3), Box.lowest(f32x4.pmin(f32x4.pmin(a, b), f32x4.pmin(c, d))));
    store<f32>(
      box + (feature << 3),
      -Box.lowest(f32x4.neg(f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d)))),
      4,
    );
  }
}

class Box {
  @inline static addGap(sum: v128, values: v128, low: v128, high: v128): v128 {
    return Points.addSquare(sum, values, f32x4.pmin(f32x4.pmax(values, low), high));
  }

  @inline static lowest(lanes: v128): f32 {
    const pairs = f32x4.pmin(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
    return f32x4.extract_lane(f32x4.pmin(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)), 0);
  }
}

/**
 * For each source, minus the squared distance beyond which its terms are under `negligible`.
 * The padding's is zero, which reaches nothing.
 */
function measureReaches(weights: usize, count: i32, outputs: i32, negligible: f32): usize {
  const reaches = allocateZeroed(Points.padded(count) << 2);
  for (let source = 0; source < count; source++) {
    let largest: f32 = 0;
    for (let output = 0; output < outputs; output++)
      largest = max(largest, abs(load<f32>(weights + ((output * count + source) << 2))));
    const log2RoundedUp = (reinterpret<i32>(largest / negligible) >> 23) - 126;
    store<f32>(reaches + (source << 2), <f32>-log2RoundedUp);
  }
  return reaches;
}

/** Lists the sources within reach of a box, and returns how many there are. */
export function listNear(
  box: usize,
  sources: usize,
  reaches: usize,
  count: i32,
  features: i32,
  near: usize,
): i32 {
  let found = 0;
  let line = sources;
  for (let first = 0; first < count; first += BLOCK_ROWS, reaches += LINE_BYTES) {
    let a = v128.load(reaches);
    let b = v128.load(reaches, 16);
    let c = v128.load(reaches, 32);
    let d = v128.load(reaches, 48);
    for (let side = box; side < box + (features << 3); side += 8, line += LINE_BYTES) {
      const low = v128.load32_splat(side);
      const high = v128.load32_splat(side, 4);
      a = Box.addGap(a, v128.load(line), low, high);
      b = Box.addGap(b, v128.load(line, 16), low, high);
      c = Box.addGap(c, v128.load(line, 32), low, high);
      d = Box.addGap(d, v128.load(line, 48), low, high);
    }
    const signs = i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
    for (let left = signs; left != 0; left &= left - 1) store<i32>(near + (found++ << 2), first + ctz(left));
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

export function addWeightedLines(tile: usize, near: usize, count: i32, weights: usize, sums: usize): void {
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

export function writeTile(
  block: usize,
  sources: usize,
  features: i32,
  near: usize,
  count: i32,
  tile: usize,
): void {
  for (let at = 0; at < count; at++) {
    const source = Points.row(sources, features, load<i32>(near + (at << 2)));
    Points.writeDistances(source, block, features, tile + at * LINE_BYTES);
  }
  distancesToKernel(tile, tile + count * LINE_BYTES);
}

/**
 * sums[output][target] += Σ weights[output][source] × K(source, target), with f32 weights and f64 sums, whose
 * rows are padded like the targets. Kernel values are recomputed, which costs about as much as fetching them
 * from a cache in main memory would. Terms under `negligible` may be left out: with clustered targets, most
 * are when gamma is large or the weights are small.
 */
export function addKernelSums(
  targets: usize,
  targetCount: i32,
  sources: usize,
  sourceCount: i32,
  features: i32,
  weights: usize,
  outputs: i32,
  negligible: f32,
  sums: usize,
): void {
  const mark = arenaTop();
  const reaches = measureReaches(weights, sourceCount, outputs, negligible);
  const box = allocate(features << 3);
  const near = allocate(sourceCount << 2);
  const tile = allocate(TILE_SOURCES * LINE_BYTES);
  for (let target = 0; target < targetCount; target += BLOCK_ROWS) {
    const block = Points.row(targets, features, target);
    measureBox(block, features, box);
    const nearCount = listNear(box, sources, reaches, sourceCount, features, near);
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
