// Predicts by walking a block of rows down a tree, a level at a time, so that the rows' steps overlap.
//
//   block   [2][feature][128 rows]     the values as given, then again with NaN as Infinity
//
// "value >= threshold" sends a missing value left in the first copy and right in the second.

import { allocate } from '../arena';
import { Floats, Ints } from '../boost/arrays';
import { Trees } from './model';

export const BLOCK_ROWS = 128;
export const COLUMN_BYTES = BLOCK_ROWS * 4;

/** A node. A leaf leads to itself. */
@unmanaged
class Step {
  column: usize;
  threshold: f32;
  left: Step;
  value: f32;

  @inline static at(node: i32): Step {
    return changetype<Step>(steps + <usize>node * offsetof<Step>());
  }
}

let steps: usize;
let depths: usize;
const positions = memory.data(BLOCK_ROWS * 4);

/** Returns the tree's depth. `depths` is free for each node's own. */
export function prepareSteps(tree: i32, block: usize, features: i32): i32 {
  const root = Trees.root(tree);
  let deepest = 0;
  Ints.set(depths, root, 0);
  for (let node = root, end = Trees.root(tree + 1); node < end; node++) {
    const step = Step.at(node);
    step.value = Trees.value(node);
    if (Trees.isLeaf(node)) {
      step.column = block;
      step.threshold = NaN;
      step.left = step;
      deepest = max(deepest, Ints.get(depths, node));
    } else {
      const left = root + Trees.left(node);
      step.column = block + (Trees.feature(node) + (Trees.defaultLeft(node) ? 0 : features)) * COLUMN_BYTES;
      step.threshold = step.value;
      step.left = Step.at(left);
      Ints.set(depths, left, Ints.get(depths, node) + 1);
      Ints.set(depths, left + 1, Ints.get(depths, node) + 1);
    }
  }
  return deepest;
}

export function allocateSteps(): void {
  const nodes = <usize>Trees.root(Trees.count);
  steps = allocate(nodes * offsetof<Step>());
  depths = allocate(nodes * 4);
}

/** Makes the block's second copy. */
export function copyWithoutMissing(block: usize, features: i32): void {
  const bytes = features * COLUMN_BYTES;
  const infinity = f32x4.splat(Infinity);
  for (let at = block; at < block + bytes; at += 16)
    v128.store(at + bytes, f32x4.pmin(infinity, v128.load(at)));
}

/** Adds a tree's output to the margins of the block's first `rows` rows. */
export function walkTree(tree: i32, depth: i32, rows: i32, margins: usize): void {
  const bytes = (<usize>rows) << 2;
  const root = Step.at(Trees.root(tree));
  for (let row: usize = 0; row < bytes; row += 4) store<Step>(row, root, positions);
  for (let level = 0; level < depth; level++)
    for (let row: usize = 0; row < bytes; row += 4) {
      const step = load<Step>(row, positions);
      const goesRight = <usize>(load<f32>(step.column + row) >= step.threshold);
      store<usize>(row, changetype<usize>(step.left) + goesRight * offsetof<Step>(), positions);
    }
  for (let row = 0; row < rows; row++)
    Floats.set(margins, row, Floats.get(margins, row) + load<Step>(row << 2, positions).value);
}
