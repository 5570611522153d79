import { allocate, arenaTop, rewindArena } from '../arena';
import { Exponential } from '../exponential';
import { moveSmallestFirst, Ranking } from './ranking';

export const BLOCK_ROWS = 16;
/** One feature of one block, and also one block of kernel values. */
export const LINE_BYTES = BLOCK_ROWS * 4;

/**
 * Rows as f32, scaled so that the RBF kernel is 2^-(squared distance).
 *
 *   [block of 16 rows][feature][row in the block]
 *
 * The last block is filled up with copies of the last row.
 */
export class Points {
  @inline static padded(count: i32): i32 {
    return (count + BLOCK_ROWS - 1) & -BLOCK_ROWS;
  }

  @inline static allocate(count: i32, features: i32): usize {
    return allocate((<usize>Points.padded(count) * features) << 2);
  }

  /** The address of a row's first feature. The others follow, a line apart. */
  @inline static row(points: usize, features: i32, row: i32): usize {
    return points + (row >> 4) * features * LINE_BYTES + ((row & 15) << 2);
  }

  @inline static addSquare(sum: v128, left: v128, right: v128): v128 {
    const difference = f32x4.sub(left, right);
    return f32x4.add(sum, f32x4.mul(difference, difference));
  }

  /** Writes a line: the squared distances from one row to the rows of a block. */
  @inline static writeDistances(row: usize, block: usize, features: i32, line: usize): void {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    const end = block + features * LINE_BYTES;
    do {
      const value = v128.load32_splat(row);
      a = Points.addSquare(a, value, v128.load(block));
      b = Points.addSquare(b, value, v128.load(block, 16));
      c = Points.addSquare(c, value, v128.load(block, 32));
      d = Points.addSquare(d, value, v128.load(block, 48));
      row += LINE_BYTES;
      block += LINE_BYTES;
    } while (block < end);
    v128.store(line, a);
    v128.store(line, b, 16);
    v128.store(line, c, 32);
    v128.store(line, d, 48);
  }
}

/** Turns lines of squared distances into kernel values, in place. */
export function distancesToKernel(start: usize, end: usize): void {
  for (let at = start; at < end; at += 32) {
    v128.store(at, Exponential.halvings(v128.load(at)));
    v128.store(at, Exponential.halvings(v128.load(at, 16)), 16);
  }
}

/** Copies the listed rows of `points` into `target`. */
export function gatherPoints(points: usize, features: i32, rows: usize, count: i32, target: usize): void {
  for (let position = 0; position < Points.padded(count); position++) {
    const from = Points.row(points, features, load<i32>(rows + (min(position, count - 1) << 2)));
    const to = Points.row(target, features, position);
    for (let offset = 0; offset < features * LINE_BYTES; offset += LINE_BYTES)
      store<f32>(to + offset, load<f32>(from + offset));
  }
}

function widestFeature(points: usize, features: i32, list: usize, count: i32): i32 {
  const step = max(1, count >> 5); // a sample is enough
  let widest = 0;
  let widestSpread: f32 = 0;
  for (let feature = 0; feature < features; feature++) {
    const column = points + feature * LINE_BYTES;
    let previous = load<f32>(Points.row(column, features, Ranking.row(list, count - 1)));
    let spread: f32 = 0;
    for (let position = 0; position < count; position += step) {
      const value = load<f32>(Points.row(column, features, Ranking.row(list, (position * 7) % count)));
      spread += abs(value - previous);
      previous = value;
    }
    if (spread > widestSpread) {
      widest = feature;
      widestSpread = spread;
    }
  }
  return widest;
}

function splitInHalves(points: usize, features: i32, list: usize, count: i32): void {
  if (count <= BLOCK_ROWS) return;
  const column = points + widestFeature(points, features, list, count) * LINE_BYTES;
  for (let position = 0; position < count; position++) {
    const row = Ranking.row(list, position);
    Ranking.set(list, position, load<f32>(Points.row(column, features, row)), row);
  }
  const half = Points.padded(count >> 1);
  moveSmallestFirst(list, count, half);
  splitInHalves(points, features, list, half);
  splitInHalves(points, features, list + (half << 3), count - half);
}

/**
 * Returns a copy of the points in the order of a k-d tree's leaves, so that each block is compact.
 * `order` receives the original number of each row.
 */
export function clusterPoints(points: usize, features: i32, count: i32, order: usize): usize {
  const clustered = Points.allocate(count, features);
  const mark = arenaTop();
  const list = allocate(count << 3);
  for (let row = 0; row < count; row++) Ranking.set(list, row, 0, row);
  splitInHalves(points, features, list, count);
  for (let row = 0; row < count; row++) store<i32>(order + (row << 2), Ranking.row(list, row));
  gatherPoints(points, features, order, count, clustered);
  rewindArena(mark);
  return clustered;
}
