// Moves a block of rows down a tree one level at a time. The rows' steps are independent and branch-free, so
// the processor overlaps them, and the votes of every shallower forest can be read on the way.

import { allocate } from '../arena';
import { Floats, Ints } from '../boost/arrays';

const BLOCK_ROWS = 1024;
/**
 * A step is [threshold f32][address of the feature's column][address of the left step][address of the votes].
 * A leaf's threshold is infinite and its left step is itself, so rows stay there.
 */
const STEP_BYTES = 16;

let steps: usize = 0;
let offsets: usize = 0;
let treeDepths: usize = 0;
let positions: usize = 0;
let rowCount = 0;
let classes = 0;

/** `columns` is [feature][row], f32. The other arrays are those of a forest model. */
export function startVoting(
  columns: usize,
  rows: i32,
  classCount: i32,
  trees: i32,
  treeOffsets: usize,
  lefts: usize,
  features: usize,
  thresholds: usize,
  votes: usize,
): void {
  rowCount = rows;
  classes = classCount;
  offsets = treeOffsets;
  steps = allocate(<usize>Ints.get(offsets, trees) * STEP_BYTES);
  treeDepths = allocate(trees << 2);
  positions = allocate(BLOCK_ROWS << 2);
  const depths = allocate(Ints.get(offsets, trees) << 2);
  for (let tree = 0; tree < trees; tree++) {
    const root = Ints.get(offsets, tree);
    let deepest = 0;
    Ints.set(depths, root, 0);
    const end = Ints.get(offsets, tree + 1);
    for (let node = root; node < end; node++) {
      const isLeaf = Ints.get(lefts, node) < 0;
      const left = select<i32>(node, root + Ints.get(lefts, node), isLeaf);
      const step = steps + node * STEP_BYTES;
      store<f32>(step, select<f32>(Infinity, Floats.get(thresholds, node), isLeaf));
      store<usize>(step, columns + ((<usize>Ints.get(features, node) * rows) << 2), 4);
      store<usize>(step, steps + left * STEP_BYTES, 8);
      store<usize>(step, votes + ((<usize>node * classCount) << 2), 12);
      // Children come after their parent. A leaf only overwrites its own depth, which is no longer needed.
      const depth = Ints.get(depths, node);
      deepest = max(deepest, depth);
      Ints.set(depths, left, depth + 1);
      Ints.set(depths, left + <i32>!isLeaf, depth + 1);
    }
    Ints.set(treeDepths, tree, deepest);
  }
}

class Row {
  @inline static descend(position: usize, offset: usize): void {
    const step = load<usize>(position);
    const goesRight = load<f32>(load<usize>(step, 4) + offset) >= load<f32>(step);
    store<usize>(position, load<usize>(step, 8) + <usize>goesRight * STEP_BYTES);
  }
}

/** Works on four rows at once, so it may read three values past the end of a column. */
export function descendLevel(firstRow: i32, count: i32): void {
  let offset = (<usize>firstRow) << 2;
  for (let at = positions, end = at + (count << 2); at < end; at += 16, offset += 16) {
    Row.descend(at, offset);
    Row.descend(at + 4, offset + 4);
    Row.descend(at + 8, offset + 8);
    Row.descend(at + 12, offset + 12);
  }
}

/** Lanes past the last class pick up the next node's votes, and are never read. */
export function addVotes(sums: usize, count: i32, rowBytes: i32): void {
  for (let lane = 0; lane < rowBytes; lane += 16)
    for (let at = positions, end = at + (count << 2), sum = sums + lane; at < end; at += 4, sum += rowBytes)
      v128.store(sum, f32x4.add(v128.load(sum), v128.load(load<usize>(load<usize>(at), 12) + lane)));
}

/**
 * Adds the votes of the trees from `firstTree` up to `endTree`, cut at each of `depths` (i32, rising), to
 * `sums`: [depth][row][class], f32, with the classes padded to a multiple of four.
 */
export function vote(firstTree: i32, endTree: i32, depths: usize, depthCount: i32, sums: usize): void {
  const rowBytes = ((classes + 3) & -4) << 2;
  for (let first = 0; first < rowCount; first += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rowCount - first);
    for (let tree = firstTree; tree < endTree; tree++) {
      const root = i32x4.splat(<i32>(steps + Ints.get(offsets, tree) * STEP_BYTES));
      for (let row = 0; row < count; row += 4) v128.store(positions + (row << 2), root);
      for (let cut = 0, depth = 0; cut < depthCount; cut++) {
        for (; depth < min(Ints.get(depths, cut), Ints.get(treeDepths, tree)); depth++)
          descendLevel(first, count);
        addVotes(sums + <usize>(cut * rowCount + first) * rowBytes, count, rowBytes);
      }
    }
  }
}
