// Grows one tree, depth first, and adds its output to the margins.
//
// A node owns two ranges of a list of rows: those in the tree's sample, which choose the splits, and the
// others, which only follow them to a leaf. Each level partitions the ranges into the other of two lists.
// The root has a third list, which therefore lasts for a second learner's tree.

import { allocate } from '../arena';
import { BINS } from './binning';
import { Dataset } from './dataset';
import { Cell } from './gradients';
import { addRows, buildHistogram, buildRankHistogram, subtractHistogram, totalOf } from './histogram';
import { learner } from './learner';
import { addToMargins, fitLeaf } from './leaves';
import { addNodes, coverOf, setBranch, setTotals } from './nodes';
import { partition } from './partition';
import { bestWeight, Settings } from './settings';
import { canSplit, findSplit, Split } from './split';
import { binOfRank } from './tile';

/** Up to this many rows, ranking them costs less than searching every bin. */
export const FEW_ROWS = 48;

let lists: usize;
let branches: usize;
let histogramBytes: usize;
let root: i32;

/** A node that is waiting to be grown. */
@unmanaged
class Branch {
  /** The sum of the sampled rows' cells. */
  total: i64;
  node: i32;
  depth: i32;
  start: i32;
  count: i32;
  otherStart: i32;
  otherCount: i32;

  @inline static at(depth: i32, side: i32): Branch {
    return changetype<Branch>(branches + (2 * depth + side) * offsetof<Branch>());
  }

  @inline get rows(): usize {
    return listAt(this.depth, this.start);
  }

  @inline get otherRows(): usize {
    return listAt(this.depth, this.otherStart);
  }

  @inline get mightSplit(): bool {
    return this.depth < Settings.maxDepth && this.count > 1 && canSplit(this.total);
  }

  @inline get needsHistogram(): bool {
    return this.count > FEW_ROWS && this.mightSplit;
  }
}

function listAt(depth: i32, position: i32): usize {
  const list = depth == 0 ? 0 : 1 + (depth & 1);
  return lists + ((<usize>(list * Dataset.rows + position)) << 2);
}

function chooseSplit(branch: Branch, histogram: usize): bool {
  if (!branch.mightSplit) return false;
  const isRanked = !branch.needsHistogram;
  if (isRanked) buildRankHistogram(histogram, branch.rows, branch.count);
  if (!findSplit(histogram, branch.total, isRanked ? branch.count + 1 : 0)) return false;
  if (isRanked) Split.bin = binOfRank(branch.rows, branch.count, Dataset.column(Split.feature), Split.bin);
  if (Split.bin == 0) {
    // Only missing values go left. That has no finite threshold, but its mirror image does.
    Split.bin = BINS - 1;
    Split.missingLeft = false;
    Split.left = branch.total - Split.left;
  }
  return true;
}

/** Applies `Split` to a parent, and describes its children. */
function divide(parent: Branch, left: Branch, right: Branch): void {
  const depth = parent.depth + 1;
  const column = Dataset.column(Split.feature);
  const firstBin = Split.missingLeft ? 0 : 1;
  left.node = addNodes(2);
  left.depth = depth;
  left.total = Split.left;
  left.start = parent.start;
  left.otherStart = parent.otherStart;
  left.count = partition(parent.rows, left.rows, parent.count, column, firstBin, Split.bin);
  left.otherCount = partition(
    parent.otherRows,
    left.otherRows,
    parent.otherCount,
    column,
    firstBin,
    Split.bin,
  );
  right.node = left.node + 1;
  right.depth = depth;
  right.total = parent.total - left.total;
  right.start = left.start + left.count;
  right.otherStart = left.otherStart + left.otherCount;
  right.count = parent.count - left.count;
  right.otherCount = parent.otherCount - left.otherCount;
  const threshold = Dataset.cut(Split.feature, Split.bin);
  setBranch(parent.node, left.node - root, Split.feature, Split.missingLeft, threshold, <f32>Split.gain);
}

/** `histogram` is the branch's own if it needs one. The histograms after it are free. */
function grow(branch: Branch, histogram: usize): void {
  if (!chooseSplit(branch, histogram)) {
    const value = fitLeaf(branch.node, branch.rows, branch.count, branch.depth == 0);
    addToMargins(branch.rows, branch.count, value);
    addToMargins(branch.otherRows, branch.otherCount, value);
    return;
  }
  const left = Branch.at(branch.depth + 1, 0);
  const right = Branch.at(branch.depth + 1, 1);
  divide(branch, left, right);

  // Only the smaller child's rows are read. What they leave of the parent's histogram is the larger child's.
  const smaller = left.count <= right.count ? left : right;
  const larger = left.count <= right.count ? right : left;
  const spare = histogram + histogramBytes;
  if (smaller.needsHistogram) buildHistogram(spare, smaller.rows, smaller.count);
  if (larger.needsHistogram) {
    if (smaller.needsHistogram) subtractHistogram(histogram, spare);
    else addRows(histogram, smaller.rows, smaller.count, -1);
  }
  grow(smaller, smaller.needsHistogram || larger.needsHistogram ? spare : histogram);
  grow(larger, histogram);

  const gradient = <f64>Cell.gradient(branch.total) / learner.gradientScale;
  const cover = coverOf(left.node) + coverOf(right.node);
  setTotals(branch.node, <f32>bestWeight(gradient, cover), cover);
}

export function allocateGrower(bytesOfHistogram: usize): void {
  histogramBytes = bytesOfHistogram;
  lists = allocate(<usize>Dataset.rows * 12);
  branches = allocate(2 * (Settings.maxDepth + 1) * offsetof<Branch>());
}

/** Where the root's rows must be listed, the sampled ones first. */
export function rootRows(): usize {
  return lists;
}

/** `histogram` is that of the `count` sampled rows. */
export function growFromRoot(count: i32, histogram: usize): void {
  const branch = Branch.at(0, 0);
  branch.node = root = addNodes(1);
  branch.depth = 0;
  branch.start = 0;
  branch.count = count;
  branch.otherStart = count;
  branch.otherCount = Dataset.rows - count;
  branch.total = totalOf(histogram);
  grow(branch, histogram);
}
