// Finds a node's best split in its histogram, four features at a time.
//
// With a and b the two sides' hessians plus lambda, and G the node's gradient, XGBoost's score is
//
//   left² / a + right² / b  =  G² / (a + b)  +  (a + b) x (left - a x G / (a + b))² / (a x b)
//
// Only the last fraction differs between candidates, so that is what the search compares.

import { Cell, Gradients } from './gradients';
import { BIN_BYTES, Histogram } from './histogram';
import { bestWeight, Settings, shrink } from './settings';
import { GROUP_SLOTS, Slots } from './slots';

/** Scores closer than rounding are ties, which go to the lower feature, then to the lower bin. */
const TIE: f32 = 1 + 4e-7;
const SMALLEST_GAIN: f64 = 1e-6;

/** The result of `findSplit`. Bins from 1 to `bin` go left. */
export class Split {
  static feature: i32;
  static bin: i32;
  static missingLeft: bool;
  static left: i64;
  static gain: f64;
}

/** The node being searched, in fixed point. */
class Node {
  static lambda: i32;
  /** Both sides' hessians, each with lambda. */
  static hessian: i32;
  /** The largest side that is too light. */
  static tooLight: i32;
  static gradient: f32;
  static mean: f32;
  static alpha: f32;
}

/** The four slots of one bin, as a vector of gradients or of hessians. */
class Lanes {
  @inline static gradients(bin: usize): v128 {
    return v128.shuffle<i32>(v128.load(bin), v128.load(bin, 16), 1, 3, 5, 7);
  }

  @inline static hessians(bin: usize): v128 {
    return v128.shuffle<i32>(v128.load(bin), v128.load(bin, 16), 0, 2, 4, 6);
  }

  @inline static shrunkSquare(gradient: v128, alpha: v128): v128 {
    const shrunk = f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.abs(gradient), alpha));
    return f32x4.mul(shrunk, shrunk);
  }
}

/** Where `scan` stopped. */
let reachedBin: i32;

/**
 * Returns each slot's best score over a group's bins. When `isLocating`, it stops instead at the first bin
 * where a slot reaches its `goal`. The flags are constants at each call, so their branches compile away.
 */
class Scan {
  @inline static run(
    group: usize,
    height: i32,
    missingLeft: bool,
    hasAlpha: bool,
    isLocating: bool,
    goal: v128,
  ): v128 {
    const hessian = i32x4.splat(Node.hessian);
    const tooLight = i32x4.splat(Node.tooLight);
    const mean = f32x4.splat(Node.mean);
    const gradient = f32x4.splat(Node.gradient);
    const alpha = f32x4.splat(Node.alpha);
    const missing = i32x4.splat(-(<i32>missingLeft));
    let leftGradient = v128.and(missing, Lanes.gradients(group));
    let leftHessian = i32x4.add(v128.and(missing, Lanes.hessians(group)), i32x4.splat(Node.lambda));
    let best = f32x4.splat(0);
    const end = group + <usize>height * BIN_BYTES;
    let bin = group + BIN_BYTES;
    do {
      leftGradient = i32x4.add(leftGradient, Lanes.gradients(bin));
      leftHessian = i32x4.add(leftHessian, Lanes.hessians(bin));
      const rightHessian = i32x4.sub(hessian, leftHessian);
      const left = f32x4.convert_i32x4_s(leftGradient);
      const a = f32x4.convert_i32x4_s(leftHessian);
      const b = f32x4.convert_i32x4_s(rightHessian);
      let score: v128;
      if (hasAlpha) {
        const leftScore = f32x4.div(Lanes.shrunkSquare(left, alpha), a);
        score = f32x4.add(leftScore, f32x4.div(Lanes.shrunkSquare(f32x4.sub(gradient, left), alpha), b));
      } else {
        const excess = f32x4.sub(left, f32x4.mul(mean, a));
        score = f32x4.div(f32x4.mul(excess, excess), f32x4.mul(a, b));
      }
      score = v128.and(score, i32x4.gt_s(i32x4.min_s(leftHessian, rightHessian), tooLight));
      // Floats that are not negative have the order of their bits.
      best = i32x4.max_s(best, score);
      if (isLocating && v128.any_true(f32x4.ge(score, goal))) break;
      bin += BIN_BYTES;
    } while (bin < end);
    if (isLocating) reachedBin = <i32>((bin - group) / BIN_BYTES);
    return best;
  }
}

const laneValues = memory.data(32, 16);

/** Writes each slot's best score to `scores`. */
export function scoreGroup(group: usize, height: i32, missingLeft: bool, scores: usize): void {
  const none = f32x4.splat(0);
  if (Node.alpha > 0) v128.store(scores, Scan.run(group, height, missingLeft, true, false, none));
  else v128.store(scores, Scan.run(group, height, missingLeft, false, false, none));
}

/** Fills in `Split` for the first bin of a slot that ties with `score`. */
function locate(group: usize, height: i32, lane: i32, score: f32): void {
  v128.store(laneValues, f32x4.splat(Infinity));
  store<f32>(laneValues + lane * 4, score / TIE);
  Scan.run(group, height, Split.missingLeft, Node.alpha > 0, true, v128.load(laneValues));
  Split.bin = reachedBin;
  let left: i64 = 0;
  for (let bin = Split.missingLeft ? 0 : 1; bin <= reachedBin; bin++)
    left += load<i64>(group + <usize>bin * BIN_BYTES + lane * 8);
  Split.left = left;
}

function lossReduction(sum: i64): f64 {
  const gradient = <f64>Cell.gradient(sum) / Gradients.gradientScale;
  return -shrink(gradient) * bestWeight(gradient, <f64>Cell.hessian(sum) / Gradients.hessianScale);
}

/** Whether a node is heavy enough to have two children. */
export function canSplit(total: i64): bool {
  return <f64>Cell.hessian(total) >= 2 * lightestChild();
}

function lightestChild(): f64 {
  return max(1, ceil(Settings.minChildWeight * Gradients.hessianScale));
}

function describeNode(total: i64): void {
  Node.lambda = <i32>nearest(Settings.lambda * Gradients.hessianScale);
  Node.hessian = Cell.hessian(total) + 2 * Node.lambda;
  Node.tooLight = <i32>lightestChild() + Node.lambda - 1;
  Node.gradient = <f32>Cell.gradient(total);
  Node.mean = <f32>(<f64>Cell.gradient(total) / <f64>Node.hessian);
  Node.alpha = <f32>(Settings.alpha * Gradients.gradientScale);
}

/**
 * Returns whether a split is worth making, and describes it in `Split`.
 * `rankHeight` is the height of a histogram of ranks, or 0 for one of bins.
 */
export function findSplit(histogram: usize, total: i64, rankHeight: i32): bool {
  describeNode(total);
  let bestScore: f32 = 0;
  let bestSlot = -1;
  for (let group = 0; group < Slots.groups; group++) {
    const bins = Histogram.group(histogram, group);
    const height = rankHeight > 0 ? rankHeight : Slots.height(group);
    scoreGroup(bins, height, false, laneValues);
    // A slot that is unused, or holds nothing else, has all of the node in its missing bin.
    const missing = Lanes.hessians(bins);
    const hasMissing = v128.any_true(v128.and(missing, i32x4.ne(missing, i32x4.splat(Cell.hessian(total)))));
    if (hasMissing) scoreGroup(bins, height, true, laneValues + 16);
    for (let lane = 0; lane < GROUP_SLOTS; lane++)
      for (let side = 0; side <= <i32>hasMissing; side++) {
        const score = load<f32>(laneValues + side * 16 + lane * 4);
        if (score <= bestScore * TIE) continue;
        bestScore = score;
        bestSlot = group * GROUP_SLOTS + lane;
        Split.missingLeft = side == 1;
      }
  }
  if (bestSlot < 0) return false;
  const group = bestSlot / GROUP_SLOTS;
  const height = rankHeight > 0 ? rankHeight : Slots.height(group);
  locate(Histogram.group(histogram, group), height, bestSlot % GROUP_SLOTS, bestScore);
  Split.feature = Slots.feature(bestSlot);
  Split.gain = lossReduction(Split.left) + lossReduction(total - Split.left) - lossReduction(total);
  return Split.gain > SMALLEST_GAIN && Split.gain >= Settings.gamma;
}
