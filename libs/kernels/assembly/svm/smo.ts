// Sequential minimal optimisation over a working set small enough for its kernel matrix to stay in cache.
// Pairs are chosen by second-order gain (Fan, Chen and Lin, 2005).

import { allocate, allocateZeroed } from '../arena';
import { BLOCK_ROWS, distancesToKernel, LINE_BYTES, Points } from './points';

/** A candidate's position replaces the low bits of its score, so that one integer maximum finds both. */
const POSITION_MASK = 4095;
export const MAX_WORKING_ROWS = POSITION_MASK + 1;
/** Keeps the curvature of two equal rows above zero. */
const JUST_OVER_ONE: f32 = 1.0000002;

/**
 * What a step reads and writes for each row.
 *
 *   [group of 4 rows][gradient | rise barrier | fall barrier][row in the group]   f32
 *
 * A barrier is infinite where the weight is at that bound, and zero otherwise.
 */
class State {
  @inline static of(state: usize, row: i32): usize {
    return state + (row >> 2) * 48 + ((row & 3) << 2);
  }

  @inline static setBarriers(state: usize, row: i32, canRise: bool, canFall: bool): void {
    store<f32>(State.of(state, row), canRise ? 0 : Infinity, 16);
    store<f32>(State.of(state, row), canFall ? 0 : Infinity, 32);
  }

  @inline static tagged(scores: v128, positions: v128): v128 {
    return v128.or(v128.and(scores, i32x4.splat(~POSITION_MASK)), positions);
  }

  @inline static highest(lanes: v128): i32 {
    const pairs = i32x4.max_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
    return max(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1));
  }
}

/** Subtracts step × (rising - falling) from the gradients, and returns the row that most wants to rise. */
function applyStep(state: usize, padded: i32, rising: usize, falling: usize, step: f32, floor: f32): i32 {
  const steps = f32x4.splat(step);
  const floors = f32x4.splat(floor);
  let positions = i32x4(0, 1, 2, 3);
  let best = i32x4.splat(i32.MIN_VALUE);
  for (const end = rising + (padded << 2); rising < end; rising += 16, falling += 16, state += 48) {
    const change = f32x4.mul(steps, f32x4.sub(v128.load(rising), v128.load(falling)));
    const gradients = f32x4.sub(v128.load(state), change);
    v128.store(state, gradients);
    // Only scores of zero or more order as integers, so they are measured from a row that can rise.
    const scores = f32x4.sub(f32x4.sub(gradients, floors), v128.load(state, 16));
    best = i32x4.max_s(best, State.tagged(scores, positions));
    positions = i32x4.add(positions, i32x4.splat(4));
  }
  return State.highest(best) & POSITION_MASK;
}

/** The row whose fall gains most beside the rising one, or -1 when no gradient is `tolerance` below `top`. */
function choosePartner(state: usize, padded: i32, rising: usize, top: f32, tolerance: f32): i32 {
  const tops = f32x4.splat(top);
  const zeros = f32x4.splat(0);
  let positions = i32x4(0, 1, 2, 3);
  let best = zeros;
  let widest = zeros;
  for (const end = rising + (padded << 2); rising < end; rising += 16, state += 48) {
    const gaps = i32x4.max_s(f32x4.sub(f32x4.sub(tops, v128.load(state)), v128.load(state, 32)), zeros);
    const gains = f32x4.div(f32x4.mul(gaps, gaps), f32x4.sub(f32x4.splat(JUST_OVER_ONE), v128.load(rising)));
    widest = i32x4.max_s(widest, gaps);
    best = i32x4.max_s(best, State.tagged(gains, positions));
    positions = i32x4.add(positions, i32x4.splat(4));
  }
  return reinterpret<f32>(State.highest(widest)) < tolerance ? -1 : State.highest(best) & POSITION_MASK;
}

/** Row `row` of the kernel matrix, computed on first use. */
function kernelRow(points: usize, features: i32, padded: i32, known: usize, row: i32): usize {
  let values = load<usize>(known + (row << 2));
  if (values != 0) return values;
  values = allocate(padded << 2);
  store<usize>(known + (row << 2), values);
  const source = Points.row(points, features, row);
  for (let first = 0; first < padded; first += BLOCK_ROWS)
    Points.writeDistances(source, Points.row(points, features, first), features, values + (first << 2));
  distancesToKernel(values, values + (padded / BLOCK_ROWS) * LINE_BYTES);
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
  const state = allocateZeroed(padded * 12);
  let rising = 0;
  let top: f32 = -Infinity;
  for (let row = count; row < padded; row++) State.setBarriers(state, row, false, false);
  for (let row = 0; row < count; row++) {
    const weight = load<f64>(weights + (row << 3));
    const ceiling = load<f64>(ceilings + (row << 3));
    const gradient = load<f32>(gradients + (row << 2));
    store<f32>(State.of(state, row), gradient);
    State.setBarriers(state, row, weight < ceiling, weight > ceiling - cost);
    if (weight < ceiling && gradient > top) {
      top = gradient;
      rising = row;
    }
  }

  let steps = 0;
  for (; steps < maxSteps; steps++) {
    const risingRow = kernelRow(points, features, padded, known, rising);
    top = load<f32>(State.of(state, rising));
    const falling = choosePartner(state, padded, risingRow, top, tolerance);
    if (falling < 0) break;
    const fallingRow = kernelRow(points, features, padded, known, falling);
    const bottom = load<f32>(State.of(state, falling));
    const similarity = load<f32>(risingRow + (falling << 2));

    const ceiling = load<f64>(ceilings + (rising << 3));
    const floor = load<f64>(ceilings + (falling << 3)) - cost;
    const headroom = ceiling - load<f64>(weights + (rising << 3));
    const legroom = load<f64>(weights + (falling << 3)) - floor;
    const step = min(<f64>((top - bottom) / (2 * (JUST_OVER_ONE - similarity))), min(headroom, legroom));
    // Measured from the bound, a weight that reaches it lands on it exactly.
    store<f64>(weights + (rising << 3), ceiling - (headroom - step));
    store<f64>(weights + (falling << 3), floor + (legroom - step));
    State.setBarriers(state, rising, step < headroom, true);
    State.setBarriers(state, falling, true, step < legroom);
    const newBottom = bottom - <f32>step * (similarity - 1);
    rising = applyStep(state, padded, risingRow, fallingRow, <f32>step, newBottom);
  }
  return steps;
}
