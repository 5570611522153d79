// Grows one tree at a time. A node's draws depend only on the tree's seed and the path to the node, so a
// shallow tree is exactly the top of a deep one.

import { allocate } from '../arena';
import { Floats, Ints } from '../boost/arrays';
import { BINS } from '../boost/binning';
import { partition } from '../boost/partition';
import { Draws } from '../draws';
import { drawSample, Sample, Tally, tallyRows } from './sample';
import { findSplit, Split } from './split';

/** The latest tree, in the layout of `Trees` in libs/boost. */
export let lefts: usize = 0;
export let features: usize = 0;
export let thresholds: usize = 0;
/** [node][class], f32: the class shares of every node, or a one for its commonest class. */
export let votes: usize = 0;

let splitBins: usize = 0;
let tallies: usize = 0;
let nodeCount = 0;
/** Two lists of rows. A node's rows move to the same place in the other list when it splits. */
let lists: usize = 0;
let maxDepth = 0;
let leastSplitRows = 0;

class Node {
  @inline static tallies(node: i32): usize {
    return tallies + ((<usize>node * Sample.classes) << 3);
  }

  @inline static commonestClass(node: i32): i32 {
    const counts = Node.tallies(node);
    let best = 0;
    for (let code = 1; code < Sample.classes; code++)
      best = select<i32>(
        code,
        best,
        Tally.draws(Tally.get(counts, code)) > Tally.draws(Tally.get(counts, best)),
      );
    return best;
  }

  @inline static total(node: i32): i64 {
    let total: i64 = 0;
    for (let code = 0; code < Sample.classes; code++) total += Tally.get(Node.tallies(node), code);
    return total;
  }
}

/** The caller allocates the largest block, `tallySpace`: 8 × classes × `maxNodes` bytes, which may not fit. */
export function startGrowing(depth: i32, minSamplesSplit: i32, maxNodes: i32, tallySpace: usize): void {
  maxDepth = depth;
  leastSplitRows = minSamplesSplit;
  tallies = tallySpace;
  lefts = allocate(maxNodes << 2);
  features = allocate(maxNodes << 2);
  thresholds = allocate(maxNodes << 2);
  splitBins = allocate(maxNodes);
  votes = allocate((<usize>maxNodes * Sample.classes) << 2);
  lists = allocate(Sample.rows << 3);
}

function listAt(depth: i32, start: i32): usize {
  return lists + (((depth & 1) * Sample.rows + start) << 2);
}

/** Recurses into the smaller child and loops on the larger, which bounds the stack. */
function grow(node: i32, seed: u64, depth: i32, start: i32, count: i32): void {
  for (; ; depth++) {
    Ints.set(lefts, node, -1);
    Ints.set(features, node, 0);
    Floats.set(thresholds, node, 0);
    if (depth == maxDepth || count < leastSplitRows) return;
    const total = Node.total(node);
    if (Tally.get(Node.tallies(node), Node.commonestClass(node)) == total) return;
    if (!findSplit(Draws.nth(seed, 2), listAt(depth, start), count, Node.tallies(node), total)) return;

    const left = nodeCount;
    nodeCount += 2;
    Ints.set(lefts, node, left);
    Ints.set(features, node, Split.feature);
    Floats.set(thresholds, node, Floats.get(Sample.cuts, Split.feature * BINS + Split.bin));
    store<u8>(splitBins + node, Split.bin);
    const column = Sample.column(Split.feature);
    const leftCount = partition(listAt(depth, start), listAt(depth + 1, start), count, column, 0, Split.bin);

    const side = <i32>(2 * leftCount > count); // of the smaller child: 0 is left
    const smallStart = start + side * leftCount;
    const smallCount = min(leftCount, count - leftCount);
    const small = Node.tallies(left + side);
    tallyRows(listAt(depth + 1, smallStart), smallCount, small);
    for (let code = 0; code < Sample.classes; code++)
      store<i64>(
        Node.tallies(left + 1 - side) + (code << 3),
        Tally.get(Node.tallies(node), code) - Tally.get(small, code),
      );
    grow(left + side, Draws.nth(seed, side), depth + 1, smallStart, smallCount);

    node = left + 1 - side;
    seed = Draws.nth(seed, 1 - side);
    start += (1 - side) * leftCount;
    count -= smallCount;
  }
}

/** Returns the number of nodes. */
export function growTree(forestSeed: u32, tree: i32, isBootstrap: bool): i32 {
  const seed = Draws.nth(Draws.nth(forestSeed, 0), tree);
  const count = drawSample(Draws.nth(seed, 0), isBootstrap, lists);
  nodeCount = 1;
  tallyRows(lists, count, Node.tallies(0));
  grow(0, Draws.nth(seed, 1), 0, 0, count);
  return nodeCount;
}

/** The latest tree's accuracy on the rows that its sample left out, or chance if there are none. */
export function outOfBagAccuracy(): f64 {
  let tried = 0;
  let right = 0;
  for (let row = 0; row < Sample.rows; row++) {
    const mark = Ints.get(Sample.marks, row);
    if (mark > 255) continue;
    let node = 0;
    while (Ints.get(lefts, node) >= 0) {
      const bin = load<u8>(Sample.column(Ints.get(features, node)) + row);
      node = Ints.get(lefts, node) + <i32>(bin > load<u8>(splitBins + node));
    }
    tried++;
    right += <i32>(Node.commonestClass(node) == mark);
  }
  return tried > 0 ? <f64>right / tried : 1 / <f64>Sample.classes;
}

export function writeVotes(isSoft: bool, weight: f32): void {
  const classes = Sample.classes;
  for (let node = 0; node < nodeCount; node++) {
    const share = weight / <f32>Tally.draws(Node.total(node));
    const commonest = isSoft ? 0 : Node.commonestClass(node);
    for (let code = 0; code < classes; code++) {
      const draws = <f32>Tally.draws(Tally.get(Node.tallies(node), code));
      Floats.set(votes, node * classes + code, isSoft ? draws * share : <f32>(code == commonest) * weight);
    }
  }
}
