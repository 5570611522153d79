// Finds a node's best split in its histogram, four features at a time.
//
// With a and b the two sides' hessians plus lambda, and G the node's gradient, XGBoost's score is
//
//   left² / a + right² / b  =  G² / (a + b)  +  (a + b) x (left - a x G / (a + b))² / (a x b)
//
// Only the last fraction differs between candidates, so that is what the search compares. Bins are taken in
// blocks of eight. A cheap upper bound rules out most blocks, and only the others are scored.

import { Floats, Ints } from './arrays';
import { Cell } from './gradients';
import { BIN_BYTES, BLOCK_BINS, Histogram } from './layout';
import { learner } from './learner';
import { bestWeight, Settings, shrink } from './settings';
import { GROUP_SLOTS, Slots } from './slots';

/** Scores closer than rounding are ties, which go to the lower feature, then to the lower bin. */
const TIE: f32 = 1 + 4e-7;
/** Keeps rounding in the bound from ruling out a winner. */
const SLACK: f32 = 0.99;
const SMALLEST_GAIN: f64 = 1e-6;
const BLOCK_BYTES: usize = <usize>BLOCK_BINS * BIN_BYTES;

/** The result of `findSplit`. Bins from 1 to `bin` go left. */
export class Split {
  static feature: i32;
  static bin: i32;
  static missingLeft: bool;
  static left: i64;
  static gain: f64;
}

/** The node being searched, in fixed point, with each value in all four lanes. */
@unmanaged
class Node {
  lambda: v128;
  /** Both sides' hessians, each with lambda. */
  hessian: v128;
  /** The least that a side may have, with lambda. */
  lightest: v128;
  gradient: v128;
  mean: v128;
  alpha: v128;
  /** A block that cannot reach this score is skipped. */
  hurdle: v128;
  hasAlpha: bool;
}

const node = changetype<Node>(memory.data(offsetof<Node>(), 16));
/** The scores of the last block scored, as [bin][slot]. */
const blockScores = memory.data(BLOCK_BINS * 16, 16);
/** What `searchGroup` found for each slot: its best score, and then the address of that score's block. */
const groupBest = memory.data(2 * 32, 16);

/** Running sums of a group's four slots, held as two vectors of two cells. */
class Sums {
  @inline static gradients(low: v128, high: v128): v128 {
    return v128.shuffle<i32>(low, high, 1, 3, 5, 7);
  }

  @inline static hessians(low: v128, high: v128): v128 {
    return v128.shuffle<i32>(low, high, 0, 2, 4, 6);
  }

  @inline static shrunkSquare(gradient: v128): v128 {
    const shrunk = f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.abs(gradient), node.alpha));
    return f32x4.mul(shrunk, shrunk);
  }

  /** Fills `blockScores`, given the sums before the block. Returns each slot's best. */
  @inline static scoreBlock(block: usize, low: v128, high: v128): v128 {
    let best = f32x4.splat(0);
    for (let bin: usize = 0; bin < <usize>BLOCK_BINS; bin++) {
      low = i32x4.add(low, v128.load(block + bin * BIN_BYTES));
      high = i32x4.add(high, v128.load(block + bin * BIN_BYTES, 16));
      const leftHessian = Sums.hessians(low, high);
      const rightHessian = i32x4.sub(node.hessian, leftHessian);
      const left = f32x4.convert_i32x4_s(Sums.gradients(low, high));
      const a = f32x4.convert_i32x4_s(leftHessian);
      const b = f32x4.convert_i32x4_s(rightHessian);
      let score: v128;
      if (node.hasAlpha) {
        const right = f32x4.sub(node.gradient, left);
        score = f32x4.add(f32x4.div(Sums.shrunkSquare(left), a), f32x4.div(Sums.shrunkSquare(right), b));
      } else {
        const excess = f32x4.sub(left, f32x4.mul(node.mean, a));
        score = f32x4.div(f32x4.mul(excess, excess), f32x4.mul(a, b));
      }
      score = v128.andnot(score, i32x4.gt_s(node.lightest, i32x4.min_s(leftHessian, rightHessian)));
      v128.store(bin << 4, score, blockScores);
      best = f32x4.pmax(best, score);
    }
    return best;
  }

  /** Whether a slot could reach the hurdle with its left gradient and hessian within these ranges. */
  @inline static mightWin(least: v128, most: v128, firstHessian: v128, lastHessian: v128): bool {
    const first = f32x4.mul(node.mean, f32x4.convert_i32x4_s(firstHessian));
    const last = f32x4.mul(node.mean, f32x4.convert_i32x4_s(lastHessian));
    const above = f32x4.sub(f32x4.convert_i32x4_s(most), f32x4.pmin(first, last));
    const below = f32x4.sub(f32x4.pmax(first, last), f32x4.convert_i32x4_s(least));
    const excess = f32x4.pmax(above, below);
    const a = f32x4.convert_i32x4_s(i32x4.max_s(firstHessian, node.lightest));
    const b = f32x4.convert_i32x4_s(i32x4.max_s(i32x4.sub(node.hessian, lastHessian), node.lightest));
    return v128.any_true(f32x4.ge(f32x4.mul(excess, excess), f32x4.mul(f32x4.mul(a, b), node.hurdle)));
  }

  /** The sums before bin 0: lambda, less the missing values unless they go left. */
  @inline static start(cells: usize, missingLeft: bool): v128 {
    return missingLeft ? node.lambda : i32x4.sub(node.lambda, v128.load(cells));
  }
}

function largestLane(lanes: v128): v128 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.pmax(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2));
}

export function searchGroup(group: usize, height: i32, missingLeft: bool, results: usize): void {
  let low = Sums.start(group, missingLeft);
  let high = Sums.start(group + 16, missingLeft);
  v128.store(results, f32x4.splat(0));
  for (let block = group, end = group + <usize>height * BIN_BYTES; block < end; block += BLOCK_BYTES) {
    const lowBefore = low;
    const highBefore = high;
    low = i32x4.add(low, v128.load(block));
    high = i32x4.add(high, v128.load(block, 16));
    const firstHessian = Sums.hessians(low, high);
    let least = Sums.gradients(low, high);
    let most = least;
    // Written out, because neither compiler unrolls it. Each line takes in one bin.
    // prettier-ignore
    {
      let left: v128;
      left = Sums.gradients(low = i32x4.add(low, v128.load(block, 32)), high = i32x4.add(high, v128.load(block, 48)));
      least = i32x4.min_s(least, left); most = i32x4.max_s(most, left);
      left = Sums.gradients(low = i32x4.add(low, v128.load(block, 64)), high = i32x4.add(high, v128.load(block, 80)));
      least = i32x4.min_s(least, left); most = i32x4.max_s(most, left);
      left = Sums.gradients(low = i32x4.add(low, v128.load(block, 96)), high = i32x4.add(high, v128.load(block, 112)));
      least = i32x4.min_s(least, left); most = i32x4.max_s(most, left);
      left = Sums.gradients(low = i32x4.add(low, v128.load(block, 128)), high = i32x4.add(high, v128.load(block, 144)));
      least = i32x4.min_s(least, left); most = i32x4.max_s(most, left);
      left = Sums.gradients(low = i32x4.add(low, v128.load(block, 160)), high = i32x4.add(high, v128.load(block, 176)));
      least = i32x4.min_s(least, left); most = i32x4.max_s(most, left);
      left = Sums.gradients(low = i32x4.add(low, v128.load(block, 192)), high = i32x4.add(high, v128.load(block, 208)));
      least = i32x4.min_s(least, left); most = i32x4.max_s(most, left);
      left = Sums.gradients(low = i32x4.add(low, v128.load(block, 224)), high = i32x4.add(high, v128.load(block, 240)));
      least = i32x4.min_s(least, left); most = i32x4.max_s(most, left);
    }
    if (!Sums.mightWin(least, most, firstHessian, Sums.hessians(low, high))) continue;

    const scores = Sums.scoreBlock(block, lowBefore, highBefore);
    const isBetter = f32x4.gt(scores, f32x4.mul(v128.load(results), f32x4.splat(TIE)));
    v128.store(results, v128.bitselect(scores, v128.load(results), isBetter));
    v128.store(results, v128.bitselect(i32x4.splat(<i32>block), v128.load(results, 16), isBetter), 16);
    if (!node.hasAlpha)
      node.hurdle = f32x4.pmax(node.hurdle, f32x4.mul(largestLane(scores), f32x4.splat(SLACK)));
  }
}

/** Sets `Split.bin` and `Split.left` from the first bin in a block that ties with `score`. */
function locate(group: usize, block: usize, lane: i32, score: f32): void {
  let low = Sums.start(group, Split.missingLeft);
  let high = Sums.start(group + 16, Split.missingLeft);
  for (let bin = group; bin < block; bin += BIN_BYTES) {
    low = i32x4.add(low, v128.load(bin));
    high = i32x4.add(high, v128.load(bin, 16));
  }
  Sums.scoreBlock(block, low, high);
  const pair = i32x4.sub(lane < 2 ? low : high, node.lambda);
  let left = lane & 1 ? i64x2.extract_lane(pair, 1) : i64x2.extract_lane(pair, 0);
  let bin = -1;
  do left = Cell.add(left, load<i64>(block + <usize>(bin += 1) * BIN_BYTES + lane * 8));
  while (Floats.get(blockScores, bin * GROUP_SLOTS + lane) * TIE < score);
  Split.bin = <i32>((block - group) / BIN_BYTES) + bin;
  Split.left = left;
}

function lossReduction(sum: i64): f64 {
  const gradient = <f64>Cell.gradient(sum) / learner.gradientScale;
  return -shrink(gradient) * bestWeight(gradient, <f64>Cell.hessian(sum) / learner.hessianScale);
}

function lightestChild(): f64 {
  return max(1, ceil(Settings.minChildWeight * learner.hessianScale));
}

/** Whether a node is heavy enough to have two children. */
export function canSplit(total: i64): bool {
  return <f64>Cell.hessian(total) >= 2 * lightestChild();
}

function describeNode(total: i64): void {
  const lambda = <i32>nearest(Settings.lambda * learner.hessianScale);
  const hessian = Cell.hessian(total) + 2 * lambda;
  const scale = learner.gradientScale;
  node.lambda = i64x2.splat(lambda);
  node.hessian = i32x4.splat(hessian);
  node.lightest = i32x4.splat(<i32>lightestChild() + lambda);
  node.gradient = f32x4.splat(<f32>Cell.gradient(total));
  node.mean = f32x4.splat(<f32>(<f64>Cell.gradient(total) / <f64>hessian));
  node.alpha = f32x4.splat(<f32>(Settings.alpha * scale));
  node.hasAlpha = Settings.alpha > 0;
  // The bound does not allow for alpha. Without it, a gain is at most (a + b) times its score.
  const leastScore = (max(SMALLEST_GAIN, Settings.gamma) * scale * scale) / (learner.hessianScale * hessian);
  node.hurdle = f32x4.splat(node.hasAlpha ? 0 : <f32>leastScore * SLACK);
}

/**
 * Returns whether a split is worth making, and describes it in `Split`.
 * `rankHeight` is the height of a histogram of ranks, or 0 for one of bins.
 */
export function findSplit(histogram: usize, total: i64, rankHeight: i32): bool {
  describeNode(total);
  let bestScore: f32 = 0;
  let bestSlot = -1;
  let bestBlock: usize = 0;
  for (let group = 0; group < Slots.groups; group++) {
    const bins = Histogram.group(histogram, group);
    const height = rankHeight > 0 ? rankHeight : Slots.height(group);
    // A slot that is unused, or holds nothing else, has all of the node in its missing bin.
    const missing = Sums.hessians(v128.load(bins), v128.load(bins, 16));
    const hasMissing = v128.any_true(v128.and(missing, i32x4.ne(missing, i32x4.splat(Cell.hessian(total)))));
    searchGroup(bins, height, false, groupBest);
    if (hasMissing) searchGroup(bins, height, true, groupBest + 32);
    else if (!v128.any_true(f32x4.gt(v128.load(groupBest), f32x4.splat(bestScore)))) continue;
    for (let lane = 0; lane < GROUP_SLOTS; lane++)
      for (let side = 0; side <= <i32>hasMissing; side++) {
        const score = Floats.get(groupBest + side * 32, lane);
        if (score <= bestScore * TIE) continue;
        bestScore = score;
        bestSlot = group * GROUP_SLOTS + lane;
        bestBlock = Ints.get(groupBest + side * 32 + 16, lane);
        Split.missingLeft = side == 1;
      }
  }
  if (bestSlot < 0) return false;
  locate(Histogram.group(histogram, bestSlot / GROUP_SLOTS), bestBlock, bestSlot % GROUP_SLOTS, bestScore);
  Split.feature = Slots.feature(bestSlot);
  Split.gain = lossReduction(Split.left) + lossReduction(total - Split.left) - lossReduction(total);
  return Split.gain > SMALLEST_GAIN && Split.gain >= Settings.gamma;
}
