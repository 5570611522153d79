// Sums a model's trees for one block of rows at a time. Sums are float32, base first and then tree by tree,
// which gives XGBoost's result to the bit.

import { allocate, allocateZeroed } from '../arena';
import { Floats, Ints } from '../boost/arrays';
import { Trees } from './model';
import { fillPlanes, preparePlanes } from './planes';
import { allocateTests, MOST_SWEPT_NODES, prepareTests, sweepTree } from './sweep';
import { allocateSteps, BLOCK_ROWS, COLUMN_BYTES, copyWithoutMissing, prepareSteps, walkTree } from './walk';

/** With fewer rows, preparing to sweep takes longer than it saves. */
const ROWS_WORTH_SWEEPING = 400;
const SWEPT = -1;

let features: i32;
let outputs: i32;
let block: usize;
let margins: usize;
/** For each tree, its depth if it is walked, or SWEPT. */
let depths: usize;
let hasWalks: bool;

export function startPredicting(featureCount: i32, outputCount: i32, allRows: i32): void {
  features = featureCount;
  outputs = outputCount;
  block = allocate(2 * <usize>features * <usize>COLUMN_BYTES);
  margins = allocate(outputs * COLUMN_BYTES);
  depths = allocate(Trees.count << 2);
  hasWalks = false;
  allocateSteps();
  allocateTests();
  const isSweptSplit = allocateZeroed(Trees.root(Trees.count));
  for (let tree = 0; tree < Trees.count; tree++) {
    const isSwept = allRows >= ROWS_WORTH_SWEEPING && Trees.size(tree) <= MOST_SWEPT_NODES;
    Ints.set(depths, tree, isSwept ? SWEPT : prepareSteps(tree, block, features));
    if (!isSwept) hasWalks = true;
    else
      for (let node = Trees.root(tree); node < Trees.root(tree + 1); node++)
        store<u8>(isSweptSplit + node, !Trees.isLeaf(node));
  }
  preparePlanes(features, isSweptSplit);
  for (let tree = 0; tree < Trees.count; tree++) if (Ints.get(depths, tree) == SWEPT) prepareTests(tree);
}

/** Writes the margins of the block's first `rows` rows, as [row][output]. */
function predictBlock(rows: i32, base: f32, results: usize): void {
  for (let index = 0; index < outputs * BLOCK_ROWS; index++) Floats.set(margins, index, base);
  fillPlanes(block);
  if (hasWalks) copyWithoutMissing(block, features);
  for (let tree = 0; tree < Trees.count; tree++) {
    const depth = Ints.get(depths, tree);
    const sums = margins + (tree % outputs) * COLUMN_BYTES;
    if (depth == SWEPT) sweepTree(tree, sums);
    else walkTree(tree, depth, rows, sums);
  }
  for (let row = 0; row < rows; row++)
    for (let output = 0; output < outputs; output++)
      Floats.set(results, row * outputs + output, Floats.get(margins, output * BLOCK_ROWS + row));
}

/** `values` is [feature][row], with `rows` to a feature and room to read a block past the end. */
export function predictRows(values: usize, rows: i32, base: f32, results: usize): void {
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    for (let feature = 0; feature < features; feature++) {
      const from = values + ((<usize>(feature * rows + first)) << 2);
      const to = block + feature * COLUMN_BYTES;
      for (let at = 0; at < COLUMN_BYTES; at += 16) v128.store(to + at, v128.load(from + at));
    }
    predictBlock(min(BLOCK_ROWS, rows - first), base, results + ((<usize>first * outputs) << 2));
  }
}
