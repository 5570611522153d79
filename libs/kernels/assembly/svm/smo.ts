// Sequential minimal optimisation over a working set, whose kernel matrix is small enough to keep.
// Pairs are chosen by second-order gain (Fan, Chen and Lin, 2005).

import { allocate, allocateZeroed } from '../arena';
import { BLOCK_ROWS, distancesToKernel, Points } from './points';

/** A candidate's position replaces the low bits of its score, so that one integer maximum finds both. */
const POSITION_MASK = 4095;
export const MAX_WORKING_ROWS = POSITION_MASK + 1;
/** Read from memory, since V8 would rebuild a vector constant on every pass of a loop. */
const MASKS = memory.data<i32>([~POSITION_MASK, i32.MAX_VALUE]);
/** Keeps the curvature of two equal rows above zero. */
const JUST_OVER_ONE: f32 = 1.0000002;
const STEPS_BETWEEN_CHECKS = 16;
/** Steps between similar rows go this much too far, which shortens the zigzag along a narrow valley. */
const OVERSHOOT: f32 = 0.6;

/**
 * What a step reads and writes for each row.
 *
 *   [group of 4 rows][gradient f32 | rise tag | fall tag][row in the group]
 *
 * A tag is the row's position, with the sign bit set where its weight is at that bound. Only scores of zero or
 * more order as integers do, and the sign puts such a row below them all.
 */
class State {
  @inline static of(state: usize, row: i32): usize {
    return state + (row >> 2) * 48 + ((row & 3) << 2);
  }

  @inline static setTags(state: usize, row: i32, canRise: bool, canFall: bool): void {
    store<i32>(State.of(state, row), row | ((<i32>!canRise) << 31), 16);
    store<i32>(State.of(state, row), row | ((<i32>!canFall) << 31), 32);
  }

  @inline static better(best: v128, scores: v128, mask: v128, tags: v128): v128 {
    return i32x4.max_s(best, v128.or(v128.and(scores, mask), tags));
  }

  @inline static highest(lanes: v128): i32 {
    const pairs = i32x4.max_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
    return max(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1));
  }

  /** A vector that V8 keeps in a register through a loop, as it does not do for a plain splat. */
  @inline static pin(state: usize, value: f32): v128 {
    store<f32>(state - 4, value);
    return v128.load32_splat(state - 4);
  }
}

/**
 * Updates the gradients for a step between two rows, given their curvatures, and returns the row that most
 * wants to rise. `floor` is a gradient that some row which can rise will have.
 */
export function applyStep(
  state: usize,
  padded: i32,
  rising: usize,
  falling: usize,
  step: f32,
  floor: f32,
): i32 {
  const steps = State.pin(state, step);
  const floors = State.pin(state, floor);
  const mask = v128.load32_splat(MASKS);
  let best = i32x4.splat(-1);
  for (const end = rising + (padded << 2); rising < end; rising += 32, falling += 32, state += 96) {
    const low = f32x4.add(
      v128.load(state),
      f32x4.mul(steps, f32x4.sub(v128.load(rising), v128.load(falling))),
    );
    const high = f32x4.add(
      v128.load(state, 48),
      f32x4.mul(steps, f32x4.sub(v128.load(rising, 16), v128.load(falling, 16))),
    );
    v128.store(state, low);
    v128.store(state, high, 48);
    best = State.better(best, f32x4.sub(low, floors), mask, v128.load(state, 16));
    best = State.better(best, f32x4.sub(high, floors), mask, v128.load(state, 64));
  }
  return State.highest(best);
}

/** The row whose fall gains most beside the rising one, whose gradient is `top`. Negative if none gains. */
export function choosePartner(state: usize, padded: i32, rising: usize, top: f32): i32 {
  const tops = State.pin(state, top);
  const mask = v128.load32_splat(MASKS);
  const unsigned = v128.load32_splat(MASKS, 4);
  let best = i32x4.splat(-1);
  for (const end = rising + (padded << 2); rising < end; rising += 32, state += 96) {
    const low = f32x4.sub(tops, v128.load(state));
    const high = f32x4.sub(tops, v128.load(state, 48));
    const lowGains = f32x4.div(f32x4.mul(low, v128.and(low, unsigned)), v128.load(rising));
    const highGains = f32x4.div(f32x4.mul(high, v128.and(high, unsigned)), v128.load(rising, 16));
    best = State.better(best, lowGains, mask, v128.load(state, 32));
    best = State.better(best, highGains, mask, v128.load(state, 80));
  }
  return State.highest(best);
}

/** Whether a row that can fall has a gradient under `limit`. */
function canFallBelow(state: usize, padded: i32, limit: f32): bool {
  for (const end = state + padded * 12; state < end; state += 48)
    if (i32x4.bitmask(v128.andnot(f32x4.lt(v128.load(state), f32x4.splat(limit)), v128.load(state, 32))))
      return true;
  return false;
}

/** 1 - K between `row` and every row, which is half the objective's curvature. Computed on first use. */
export function curvatures(points: usize, features: i32, padded: i32, known: usize, row: i32): usize {
  let values = load<usize>(known + (row << 2));
  if (values != 0) return values;
  values = allocate(padded << 2);
  store<usize>(known + (row << 2), values);
  const source = Points.row(points, features, row);
  for (let first = 0; first < padded; first += BLOCK_ROWS)
    Points.writeDistances(source, Points.row(points, features, first), features, values + (first << 2));
  const end = values + (padded << 2);
  distancesToKernel(values, end);
  for (let at = values; at < end; at += 16)
    v128.store(at, f32x4.sub(f32x4.splat(JUST_OVER_ONE), v128.load(at)));
  return values;
}

/**
 * Improves `weights` (f64, written) until no pair's gradients differ by `tolerance`, and returns the number of
 * steps taken. `ceilings` (f64) holds each weight's upper bound, which is `cost` above its lower bound.
 * `gradients` (f32) should be centred near zero, where they are most precise. The caller rewinds the arena.
 */
export function optimise(
  points: usize,
  features: i32,
  count: i32,
  weights: usize,
  ceilings: usize,
  cost: f64,
  gradients: usize,
  tolerance: f32,
  maxSteps: i32,
): i32 {
  const padded = Points.padded(count);
  const known = allocateZeroed(padded << 2);
  const state = allocateZeroed(64 + padded * 12) + 64; // `pin` uses the word before it
  let rising = 0;
  let top: f32 = -Infinity;
  for (let row = count; row < padded; row++) State.setTags(state, row, false, false);
  for (let row = 0; row < count; row++) {
    const weight = load<f64>(weights + (row << 3));
    const ceiling = load<f64>(ceilings + (row << 3));
    const gradient = load<f32>(gradients + (row << 2));
    store<f32>(State.of(state, row), gradient);
    State.setTags(state, row, weight < ceiling, weight > ceiling - cost);
    if (weight < ceiling && gradient > top) {
      top = gradient;
      rising = row;
    }
  }

  let steps = 0;
  for (; steps < maxSteps && rising >= 0; steps++) {
    rising &= POSITION_MASK;
    top = load<f32>(State.of(state, rising));
    if (steps % STEPS_BETWEEN_CHECKS == 0 && !canFallBelow(state, padded, top - tolerance)) break;
    const risingRow = curvatures(points, features, padded, known, rising);
    const partner = choosePartner(state, padded, risingRow, top);
    if (partner <= POSITION_MASK) break;
    const falling = partner & POSITION_MASK;
    const fallingRow = curvatures(points, features, padded, known, falling);
    const bottom = load<f32>(State.of(state, falling));
    const curvature = load<f32>(risingRow + (falling << 2));

    const ceiling = load<f64>(ceilings + (rising << 3));
    const floor = load<f64>(ceilings + (falling << 3)) - cost;
    const headroom = ceiling - load<f64>(weights + (rising << 3));
    const legroom = load<f64>(weights + (falling << 3)) - floor;
    const step = min(
      <f64>(((1 + OVERSHOOT * (1 - curvature)) * (top - bottom)) / (2 * curvature)),
      min(headroom, legroom),
    );
    // Measured from the bound, a weight that reaches it lands on it exactly.
    store<f64>(weights + (rising << 3), ceiling - (headroom - step));
    store<f64>(weights + (falling << 3), floor + (legroom - step));
    State.setTags(state, rising, step < headroom, true);
    State.setTags(state, falling, true, step < legroom);
    const newBottom = bottom + <f32>step * (curvature - load<f32>(fallingRow + (falling << 2)));
    rising = applyStep(state, padded, risingRow, fallingRow, <f32>step, newBottom);
  }
  return steps;
}
