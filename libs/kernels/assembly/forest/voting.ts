// Moves a block of rows down a tree one level at a time. The rows' steps are independent and branch-free, so
// the processor overlaps them, and the votes of every shallower forest can be read on the way.

import { allocate } from '../arena';
import { Ints } from '../boost/arrays';

const BLOCK_ROWS = 1024;
/**
 * A step is [threshold f32][address of the feature's column][address of the left step][address of the votes].
 * A leaf's threshold is infinite and its left step is itself, so rows stay there.
 */
const STEP_BYTES = 16;
const INFINITY_BITS = 0x7f800000;

/** By this depth so many rows have reached a leaf that it pays to list the others. */
const DEEP = 12;

/** The arrays of a forest model. */
class Forest {
  static offsets: usize;
  static lefts: usize;
  static features: usize;
  static thresholds: usize;
  static votes: usize;
}

/** [feature][row], f32. */
let columns: usize = 0;
let rowCount = 0;
let classes = 0;
/** Those of the current tree. */
let steps: usize = 0;
let nodeDepths: usize = 0;
const positions = memory.data(BLOCK_ROWS << 2, 16);
/** Offsets in `positions` of the rows that have not reached a leaf. */
const moving = memory.data(BLOCK_ROWS << 2);

export function startVoting(
  rowColumns: usize,
  rows: i32,
  classCount: i32,
  trees: i32,
  offsets: usize,
  lefts: usize,
  features: usize,
  thresholds: usize,
  votes: usize,
): void {
  columns = rowColumns;
  rowCount = rows;
  classes = classCount;
  Forest.offsets = offsets;
  Forest.lefts = lefts;
  Forest.features = features;
  Forest.thresholds = thresholds;
  Forest.votes = votes;
  let mostNodes = 0;
  for (let tree = 0; tree < trees; tree++)
    mostNodes = max(mostNodes, Ints.get(offsets, tree + 1) - Ints.get(offsets, tree));
  steps = allocate(<usize>mostNodes * STEP_BYTES);
  nodeDepths = allocate(mostNodes << 2);
}

/** Returns the tree's depth. */
function prepareSteps(tree: i32): i32 {
  const root = Ints.get(Forest.offsets, tree);
  const nodes = Ints.get(Forest.offsets, tree + 1) - root;
  let deepest = 0;
  Ints.set(nodeDepths, 0, 0);
  for (let node = 0; node < nodes; node++) {
    const child = Ints.get(Forest.lefts, root + node);
    // All ones for a leaf. Half of the nodes are leaves, so a branch would often be mispredicted.
    const leaf = child >> 31;
    const left = (node & leaf) | (child & ~leaf);
    const step = steps + node * STEP_BYTES;
    store<i32>(step, (INFINITY_BITS & leaf) | (Ints.get(Forest.thresholds, root + node) & ~leaf));
    store<usize>(step, columns + ((<usize>Ints.get(Forest.features, root + node) * rowCount) << 2), 4);
    store<usize>(step, steps + left * STEP_BYTES, 8);
    store<usize>(step, Forest.votes + ((<usize>(root + node) * classes) << 2), 12);
    // Children come after their parent. A leaf only overwrites its own depth, which is no longer needed.
    const depth = Ints.get(nodeDepths, node);
    deepest = max(deepest, depth);
    Ints.set(nodeDepths, left, depth + 1);
    Ints.set(nodeDepths, left + 1 + leaf, depth + 1);
  }
  return deepest;
}

class Row {
  /** Returns whether the row moved. */
  @inline static descend(position: usize, offset: usize): bool {
    const step = load<usize>(position);
    const goesRight = load<f32>(load<usize>(step, 4) + offset) >= load<f32>(step);
    const next = load<usize>(step, 8) + <usize>goesRight * STEP_BYTES;
    store<usize>(position, next);
    return next != step;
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

/** Moves only the `count` listed rows. Lists those that may move again, and returns how many they are. */
export function descendListed(firstRow: i32, count: i32): i32 {
  const offset = (<usize>firstRow) << 2;
  let kept = moving;
  for (let at = moving, end = at + (count << 2); at < end; at += 4) {
    const row = load<usize>(at);
    store<usize>(kept, row);
    kept += (<usize>Row.descend(positions + row, offset + row)) << 2;
  }
  return <i32>((kept - moving) >> 2);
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
  for (let tree = firstTree; tree < endTree; tree++) {
    const treeDepth = prepareSteps(tree);
    for (let first = 0; first < rowCount; first += BLOCK_ROWS) {
      const count = min(BLOCK_ROWS, rowCount - first);
      for (let row = 0; row < count; row += 4) v128.store(positions + (row << 2), i32x4.splat(<i32>steps));
      for (let row = 0; treeDepth > DEEP && row < count; row++) Ints.set(moving, row, row << 2);
      for (let cut = 0, depth = 0, listed = count; cut < depthCount; cut++) {
        for (; depth < min(Ints.get(depths, cut), treeDepth); depth++)
          if (depth < DEEP) descendLevel(first, count);
          else listed = descendListed(first, listed);
        addVotes(sums + <usize>(cut * rowCount + first) * rowBytes, count, rowBytes);
      }
    }
  }
}
