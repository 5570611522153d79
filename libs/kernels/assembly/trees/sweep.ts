// Predicts by testing every split of a small tree against 16 rows at a time, which beats walking it.
//
// Leaves are numbered from the left, and each row holds the leftmost leaf that it can still reach. Taking the
// splits parents first and left before right, a row is at a split just when it holds that split's leftmost
// leaf. If it goes right, it skips the leaves of the left side.

import { allocate } from '../arena';
import { Floats } from '../boost/arrays';
import { Trees } from './model';
import { limitOf, planeOf, thresholdIndex } from './planes';
import { BLOCK_ROWS } from './walk';

/** Leaf numbers must fit a byte. */
export const MOST_SWEPT_NODES = 2 * 256 - 1;

@unmanaged
class Test {
  plane: usize;
  limit: i8;
  firstLeaf: u8;
  leftLeaves: u16;

  /** A tree's tests and leaf values start at the index of its root. */
  @inline static at(index: i32): Test {
    return changetype<Test>(tests + <usize>index * offsetof<Test>());
  }

  /** Applies a test to 16 rows' bytes. */
  @inline static apply(leaves: v128, bytes: v128, limit: v128, firstLeaf: v128, leftLeaves: v128): v128 {
    const skips = v128.and(i8x16.gt_s(bytes, limit), leftLeaves);
    return i8x16.add(leaves, v128.and(skips, i8x16.eq(leaves, firstLeaf)));
  }
}

let tests: usize;
let leafValues: usize;
let testCount: i32;
let leafCount: i32;
const leavesOfRows = memory.data(BLOCK_ROWS, 16);

export function allocateTests(): void {
  const nodes = <usize>Trees.root(Trees.count);
  tests = allocate(nodes * offsetof<Test>());
  leafValues = allocate(nodes * 4);
}

function addTests(root: i32, node: i32): void {
  if (Trees.isLeaf(node)) return Floats.set(leafValues, root + leafCount++, Trees.value(node));
  const test = Test.at(root + testCount++);
  const index = thresholdIndex(node);
  test.plane = planeOf(node, index);
  test.limit = <i8>limitOf(node, index);
  test.firstLeaf = <u8>leafCount;
  addTests(root, root + Trees.left(node));
  test.leftLeaves = <u16>(leafCount - test.firstLeaf);
  addTests(root, root + Trees.left(node) + 1);
}

export function prepareTests(tree: i32): void {
  testCount = leafCount = 0;
  addTests(Trees.root(tree), Trees.root(tree));
}

/** Adds a tree's output to the margins of the whole block. */
export function sweepTree(tree: i32, margins: usize): void {
  const root = Trees.root(tree);
  const end = changetype<usize>(Test.at(root + (Trees.size(tree) >> 1)));
  // Sixty-four rows at a time are what the registers hold.
  for (let row: usize = 0; row < <usize>BLOCK_ROWS; row += 64) {
    let a = i8x16.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = changetype<usize>(Test.at(root)); at < end; at += offsetof<Test>()) {
      const bytes = changetype<Test>(at).plane + row;
      const limit = v128.load8_splat(at, offsetof<Test>('limit'));
      const firstLeaf = v128.load8_splat(at, offsetof<Test>('firstLeaf'));
      const leftLeaves = v128.load8_splat(at, offsetof<Test>('leftLeaves'));
      a = Test.apply(a, v128.load(bytes), limit, firstLeaf, leftLeaves);
      b = Test.apply(b, v128.load(bytes, 16), limit, firstLeaf, leftLeaves);
      c = Test.apply(c, v128.load(bytes, 32), limit, firstLeaf, leftLeaves);
      d = Test.apply(d, v128.load(bytes, 48), limit, firstLeaf, leftLeaves);
    }
    v128.store(row, a, leavesOfRows);
    v128.store(row, b, leavesOfRows + 16);
    v128.store(row, c, leavesOfRows + 32);
    v128.store(row, d, leavesOfRows + 48);
  }
  const values = leafValues + ((<usize>root) << 2);
  let row: usize = 0;
  do {
    let outputs = v128.load32_zero(values + ((<usize>load<u8>(row, leavesOfRows)) << 2));
    outputs = v128.load32_lane(values + ((<usize>load<u8>(row, leavesOfRows + 1)) << 2), outputs, 1);
    outputs = v128.load32_lane(values + ((<usize>load<u8>(row, leavesOfRows + 2)) << 2), outputs, 2);
    outputs = v128.load32_lane(values + ((<usize>load<u8>(row, leavesOfRows + 3)) << 2), outputs, 3);
    v128.store(margins, f32x4.add(v128.load(margins), outputs));
    margins += 16;
  } while ((row += 4) < <usize>BLOCK_ROWS);
}
