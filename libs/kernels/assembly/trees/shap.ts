// Exact TreeSHAP, in time linear in the number of nodes.
//
// On the path to a leaf, let z be the share of the cover that passes a feature's splits, and o be 1 if the row
// passes them all, or else 0. With f(t) = o t + z (1 - t), the Shapley weights are a Beta integral:
//
//   contribution of a feature  =  leaf value x  ∫ (o - z) / f(t)  x  (product of every feature's f(t))  dt
//
// The integrand is a polynomial, so Gauss-Legendre quadrature gives it exactly. A vector holds four of its
// points. Products go down the tree, their sums come back up, and each edge credits its feature with the
// change that it makes to (o - z) / f(t).

import { allocate, arenaTop, rewindArena } from '../arena';
import { Floats } from '../boost/arrays';
import { Trees } from './model';

/** What a row has done at a feature's splits, up to and including an edge. */
const enum State {
  StrayedBefore,
  StraysHere,
  Follows,
}

/** A node of the current tree, and the edge that leads to it. */
@unmanaged
class Edge {
  /** For each state: the factor that the edge adds to the product, then its credit. */
  strayedFactor: v128;
  strayedCredit: v128;
  straysFactor: v128;
  straysCredit: v128;
  followsFactor: v128;
  followsCredit: v128;
  /** The product down to here, and later the sum over the leaves below. */
  sum: v128;
  parent: Edge;
  /** The nearest edge above on the same feature, or the root, which every row follows. */
  previous: Edge;
  feature: i32;
  /** The edge's z. */
  share: f32;
  distinctFeatures: i32;
  state: State;

  @inline static at(node: i32): Edge {
    return changetype<Edge>(edges + <usize>node * EDGE_BYTES);
  }

  @inline get factor(): v128 {
    return v128.load(changetype<usize>(this) + (this.state << 5));
  }

  @inline get credit(): v128 {
    return v128.load(changetype<usize>(this) + (this.state << 5), 16);
  }
}

const EDGE_BYTES: usize = 144;
let edges: usize;

/** Links the edges of a tree. Returns the most features that any path splits on. */
function linkEdges(tree: i32): i32 {
  const root = Trees.root(tree);
  const top = Edge.at(0);
  top.share = 1;
  top.distinctFeatures = 0;
  top.state = State.Follows;
  let most = 0;
  for (let node = 0; node < Trees.size(tree); node++) {
    if (Trees.isLeaf(root + node)) continue;
    const parent = Edge.at(node);
    const feature = Trees.feature(root + node);
    let previous = parent;
    while (previous != top && previous.feature != feature) previous = previous.parent;
    for (let side = 0; side < 2; side++) {
      const child = Trees.left(root + node) + side;
      const edge = Edge.at(child);
      edge.parent = parent;
      edge.previous = previous;
      edge.feature = feature;
      edge.share = previous.share * (Trees.cover(root + child) / Trees.cover(root + node));
      edge.distinctFeatures = parent.distinctFeatures + <i32>(previous == top);
      most = max(most, edge.distinctFeatures);
    }
  }
  return most;
}

function tabulateEdges(size: i32, t: v128, weights: v128): void {
  const one = f32x4.splat(1);
  const rest = f32x4.sub(one, t);
  for (let node = 1; node < size; node++) {
    const edge = Edge.at(node);
    const z = f32x4.splat(edge.share);
    const zBefore = f32x4.splat(edge.previous.share);
    const f = f32x4.add(t, f32x4.mul(z, rest));
    const fBefore = f32x4.add(t, f32x4.mul(zBefore, rest));
    const creditBefore = f32x4.div(f32x4.sub(one, zBefore), fBefore);
    edge.followsFactor = f32x4.div(f, fBefore);
    edge.followsCredit = f32x4.mul(weights, f32x4.sub(f32x4.div(f32x4.sub(one, z), f), creditBefore));
    edge.straysFactor = f32x4.div(f32x4.mul(z, rest), fBefore);
    edge.straysCredit = f32x4.mul(weights, f32x4.sub(f32x4.div(f32x4.splat(-1), rest), creditBefore));
    edge.strayedFactor = f32x4.splat(edge.share > 0 ? edge.share / edge.previous.share : 0);
    edge.strayedCredit = f32x4.splat(0);
  }
}

/** A split of the current tree, with what each row needs close at hand. */
@unmanaged
class Fork {
  edge: Edge;
  left: Edge;
  /** Where the feature's column starts. */
  column: usize;
  threshold: f32;
  defaultLeft: i32;
  /** A child's output if it is a leaf, otherwise 1. */
  leftValue: f32;
  rightValue: f32;

  @inline get right(): Edge {
    return changetype<Edge>(changetype<usize>(this.left) + EDGE_BYTES);
  }
}

/** Lists a tree's splits, parents first. Returns the end of the list. */
function listForks(tree: i32, forks: usize, columns: usize, rows: i32): usize {
  const root = Trees.root(tree);
  for (let node = root; node < Trees.root(tree + 1); node++) {
    if (Trees.isLeaf(node)) continue;
    const fork = changetype<Fork>(forks);
    const left = root + Trees.left(node);
    fork.edge = Edge.at(node - root);
    fork.left = Edge.at(left - root);
    fork.column = columns + ((Trees.feature(node) * rows) << 2);
    fork.threshold = Trees.value(node);
    fork.defaultLeft = <i32>Trees.defaultLeft(node);
    fork.leftValue = Trees.isLeaf(left) ? Trees.value(left) : 1;
    fork.rightValue = Trees.isLeaf(left + 1) ? Trees.value(left + 1) : 1;
    forks += offsetof<Fork>();
  }
  return forks;
}

/** Adds one tree's credits for one row: a vector for each feature. */
export function explainRow(forks: usize, end: usize, row: i32, credits: usize): void {
  Edge.at(0).sum = f32x4.splat(1);
  for (let at = forks; at < end; at += offsetof<Fork>()) {
    const fork = changetype<Fork>(at);
    const left = fork.left;
    const right = fork.right;
    const value = Floats.get(fork.column, row);
    const goesLeft = (<i32>(value < fork.threshold)) | ((<i32>(value != value)) & fork.defaultLeft);
    const hasFollowed = left.previous.state >> 1;
    const product = fork.edge.sum;
    left.state = hasFollowed + (hasFollowed & goesLeft);
    right.state = 3 * hasFollowed - left.state;
    left.sum = f32x4.mul(product, f32x4.mul(left.factor, f32x4.splat(fork.leftValue)));
    right.sum = f32x4.mul(product, f32x4.mul(right.factor, f32x4.splat(fork.rightValue)));
  }
  for (let at = end; at > forks;) {
    const fork = changetype<Fork>((at -= offsetof<Fork>()));
    const left = fork.left;
    const right = fork.right;
    const credit = f32x4.add(f32x4.mul(left.sum, left.credit), f32x4.mul(right.sum, right.credit));
    const to = credits + (left.feature << 4);
    fork.edge.sum = f32x4.add(left.sum, right.sum);
    v128.store(to, f32x4.add(v128.load(to), credit));
  }
}

function largestTree(): i32 {
  let size = 1;
  for (let tree = 0; tree < Trees.count; tree++) size = max(size, Trees.size(tree));
  return size;
}

/** Prepares for `explain`. Returns the most features on any path, which is the integrand's degree plus 1. */
export function startExplaining(): i32 {
  edges = allocate(<usize>largestTree() * EDGE_BYTES);
  let most = 0;
  for (let tree = 0; tree < Trees.count; tree++) most = max(most, linkEdges(tree));
  return most;
}

/** The mean output of a tree over its training rows. */
export function expectedValue(tree: i32): f64 {
  let sum: f64 = 0;
  for (let node = Trees.root(tree); node < Trees.root(tree + 1); node++)
    if (Trees.isLeaf(node)) sum += <f64>Trees.value(node) * Trees.cover(node);
  return Trees.size(tree) == 1 ? Trees.value(Trees.root(tree)) : sum / Trees.cover(Trees.root(tree));
}

/**
 * Explains a block of rows, whose `columns` are laid out as [feature][row]. `rule` holds `vectors` pairs of
 * quadrature points and weights. Writes `results` as [row][output][feature, then one place left alone].
 */
export function explain(
  columns: usize,
  rows: i32,
  features: i32,
  outputs: i32,
  rule: usize,
  vectors: i32,
  results: usize,
): void {
  const mark = arenaTop();
  const forks = allocate(largestTree() * offsetof<Fork>());
  const rowBytes = features << 4;
  const credits = allocate(rows * rowBytes);
  for (let output = 0; output < outputs; output++) {
    memory.fill(credits, 0, rows * rowBytes);
    for (let tree = output; tree < Trees.count; tree += outputs) {
      linkEdges(tree);
      const end = listForks(tree, forks, columns, rows);
      for (let vector = 0; vector < vectors; vector++) {
        tabulateEdges(Trees.size(tree), v128.load(rule + vector * 32), v128.load(rule + vector * 32, 16));
        for (let row = 0; row < rows; row++) explainRow(forks, end, row, credits + row * rowBytes);
      }
    }
    for (let row = 0, lane = 0; row < rows; row++)
      for (let feature = 0; feature < features; feature++) {
        let sum: f32 = 0;
        for (const end = lane + 4; lane < end; lane++) sum += Floats.get(credits, lane);
        Floats.set(results, (row * outputs + output) * (features + 1) + feature, sum);
      }
  }
  rewindArena(mark);
}
