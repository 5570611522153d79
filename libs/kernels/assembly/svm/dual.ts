// The dual problem of one pair of classes. A row's weight is its multiplier times its sign, so it lies in
// [0, C] or [-C, 0], the weights sum to zero, and its gradient is sign - Σ weight × K.
// Each round optimises a working set, then brings every row's gradient up to date.

import { allocate, allocateZeroed, arenaTop, rewindArena } from '../arena';
import { addKernelSums } from './kernel-sums';
import { gatherPoints, Points } from './points';
import { moveSmallestFirst, Ranking } from './ranking';
import { MAX_WORKING_ROWS, optimise } from './smo';

/** Rows that join the working set in a round, for each direction. */
const FRESH_ROWS = 256;
/** Leaves room for the fresh rows, which grow to an eighth of the carried ones for each direction. */
const MAX_CARRIED_ROWS = (MAX_WORKING_ROWS * 3) / 4;
/** A round ends at this share of the gap it began with, or after this many steps for each of its rows. */
const GAP_SHARE = 0.15;
const STEPS_PER_ROW = 40;
/** A change of gradient that is this share of the tolerance may be left out. */
const NEGLIGIBLE_SHARE = 1e-3;

let points: usize = 0;
let features = 0;
let count = 0;
let signs: usize = 0; // i8
let weights: usize = 0; // f64
let gradients: usize = 0; // f64
let cost: f64 = 0;
/** The highest gradient of a weight that can rise, and the lowest of one that can fall. */
let top: f64 = 0;
let bottom: f64 = 0;
/** The rows carried over from the last round come first. */
let working: usize = 0;
let workingCount = 0;
let carryLimit = 0;

class Row {
  @inline static weight(row: i32): f64 {
    return load<f64>(weights + (row << 3));
  }

  @inline static gradient(row: i32): f64 {
    return load<f64>(gradients + (row << 3));
  }

  @inline static ceiling(row: i32): f64 {
    return cost * <f64>(load<i8>(signs + row) > 0);
  }

  @inline static canRise(row: i32): bool {
    return Row.weight(row) < Row.ceiling(row);
  }

  @inline static canFall(row: i32): bool {
    return Row.weight(row) > Row.ceiling(row) - cost;
  }

  @inline static isFree(row: i32): bool {
    return Row.canRise(row) && Row.canFall(row);
  }
}

/** Starts a problem with every weight at zero, and returns the address of the weights. */
export function startDual(rows: usize, featureCount: i32, rowCount: i32, rowSigns: usize): usize {
  points = rows;
  features = featureCount;
  count = rowCount;
  signs = rowSigns;
  cost = 0;
  weights = allocateZeroed(count << 3);
  gradients = allocateZeroed(Points.padded(count) << 3);
  working = allocate(MAX_WORKING_ROWS << 2);
  workingCount = 0;
  carryLimit = FRESH_ROWS;
  for (let row = 0; row < count; row++) store<f64>(gradients + (row << 3), <f64>load<i8>(signs + row));
  return weights;
}

/** Raises C and keeps the solution as a warm start. Where most weights sat at the old C, all grow with it. */
export function raiseCost(newCost: f64): void {
  let boundLead = 0;
  for (let row = 0; row < count; row++) if (Row.weight(row) != 0) boundLead += Row.isFree(row) ? -1 : 1;
  if (boundLead > 0) {
    for (let row = 0; row < count; row++) {
      const sign = <f64>load<i8>(signs + row);
      store<f64>(weights + (row << 3), (Row.weight(row) / cost) * newCost);
      store<f64>(gradients + (row << 3), sign - (sign - Row.gradient(row)) * (newCost / cost));
    }
  }
  cost = newCost;
}

/** The largest violation of the optimality conditions. Call it before each round. */
export function measureGap(): f64 {
  let highest: f64 = -Infinity;
  let lowest: f64 = Infinity;
  for (let row = 0; row < count; row++) {
    const gradient = Row.gradient(row);
    if ((<i32>(gradient > highest)) & (<i32>Row.canRise(row))) highest = gradient;
    if ((<i32>(gradient < lowest)) & (<i32>Row.canFall(row))) lowest = gradient;
  }
  top = highest;
  bottom = lowest;
  return top - bottom;
}

export function intercept(): f64 {
  let sum: f64 = 0;
  let free = 0;
  for (let row = 0; row < count; row++) {
    if (!Row.isFree(row)) continue;
    sum += Row.gradient(row);
    free++;
  }
  return free > 0 ? sum / free : (top + bottom) / 2;
}

/** Adds the rows that most want to move one way, among those not yet `taken`. */
function addViolators(isRising: bool, wanted: i32, taken: usize, list: usize): void {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const key = isRising ? bottom - Row.gradient(row) : Row.gradient(row) - top;
    const canMove = isRising ? Row.canRise(row) : Row.canFall(row);
    Ranking.set(list, found, <f32>key, row);
    found += (<i32>canMove) & (<i32>(key < 0)) & (load<u8>(taken + row) ^ 1);
  }
  moveSmallestFirst(list, found, wanted);
  for (let position = 0; position < min(found, wanted); position++) {
    store<u8>(taken + Ranking.row(list, position), 1);
    store<i32>(working + (workingCount++ << 2), Ranking.row(list, position));
  }
}

/** Keeps the latest rows that are still between their bounds, without which rounds would undo each other. */
function chooseWorkingSet(): void {
  const taken = allocateZeroed(count);
  let free = 0;
  for (let position = 0; position < workingCount; position++) {
    const row = load<i32>(working + (position << 2));
    if (Row.isFree(row)) store<i32>(working + (free++ << 2), row);
  }
  workingCount = min(free, carryLimit);
  memory.copy(working, working + ((free - workingCount) << 2), workingCount << 2);
  for (let position = 0; position < workingCount; position++)
    store<u8>(taken + load<i32>(working + (position << 2)), 1);
  const list = allocate(count << 3);
  const fresh = max(FRESH_ROWS, workingCount >> 3);
  addViolators(true, fresh, taken, list);
  addViolators(false, fresh, taken, list);
}

/** Stores the working set's new weights, and updates every gradient for those that moved. */
function commit(newWeights: usize, negligible: f32): void {
  const moved = allocate(workingCount << 2);
  const falls = allocate(workingCount << 2);
  let movedCount = 0;
  for (let position = 0; position < workingCount; position++) {
    const row = load<i32>(working + (position << 2));
    const weight = load<f64>(newWeights + (position << 3));
    if (weight == Row.weight(row)) continue;
    store<i32>(moved + (movedCount << 2), row);
    store<f32>(falls + (movedCount++ << 2), <f32>(Row.weight(row) - weight));
    store<f64>(weights + (row << 3), weight);
  }
  const sources = Points.allocate(movedCount, features);
  gatherPoints(points, features, moved, movedCount, sources);
  addKernelSums(points, count, sources, movedCount, features, falls, 1, negligible, gradients);
}

/** One round. Returns the number of steps it took. */
export function improveDual(tolerance: f64): i32 {
  const mark = arenaTop();
  chooseWorkingSet();
  const size = workingCount;
  const localPoints = Points.allocate(size, features);
  const localWeights = allocate(size << 3);
  const ceilings = allocate(size << 3);
  const localGradients = allocate(size << 2);
  gatherPoints(points, features, working, size, localPoints);
  for (let position = 0; position < size; position++) {
    const row = load<i32>(working + (position << 2));
    store<f64>(localWeights + (position << 3), Row.weight(row));
    store<f64>(ceilings + (position << 3), Row.ceiling(row));
    store<f32>(localGradients + (position << 2), <f32>(Row.gradient(row) - (top + bottom) / 2));
  }
  const goal = <f32>max(0.9 * tolerance, GAP_SHARE * (top - bottom));
  const maxSteps = STEPS_PER_ROW * size;
  const steps = optimise(
    localPoints,
    features,
    size,
    localWeights,
    ceilings,
    cost,
    localGradients,
    goal,
    maxSteps,
  );
  commit(localWeights, <f32>(NEGLIGIBLE_SHARE * tolerance * min(1, cost)));
  // Many steps a row mean that the rows are strongly coupled, and are best optimised together.
  if (2 * steps > size) carryLimit = min(carryLimit + FRESH_ROWS, MAX_CARRIED_ROWS);
  rewindArena(mark);
  return steps;
}
