import type { Progress } from '../model.ts';

export interface Point {
  position: Float64Array;
  value: number;
  gradient: Float64Array;
}

type Objective = (position: Float64Array) => Point;

/** A past step, and the change of gradient over it. */
interface Correction {
  step: Float64Array;
  change: Float64Array;
  curvature: number;
}

// SciPy's L-BFGS-B settings, which scikit-learn uses.
const CORRECTIONS = 10;
const LEAST_RELATIVE_GAIN = 2.2e-9;
const MAX_TRIALS = 20;
const SUFFICIENT_DECREASE = 1e-3;
const SUFFICIENT_FLATTENING = 0.9;

function dot(left: Float64Array, right: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += left[index] * right[index];
  return sum;
}

/** Returns `target`, after adding `factor` × `source` to it. */
function addScaled(target: Float64Array, factor: number, source: Float64Array): Float64Array {
  for (let index = 0; index < target.length; index++) target[index] += factor * source[index];
  return target;
}

/** The two-loop recursion. With no history, a step of length one down the gradient. */
function searchDirection(gradient: Float64Array, newestFirst: Correction[]): Float64Array {
  const rest = gradient.slice();
  const shares = newestFirst.map(({ step, change, curvature }) => {
    const share = dot(step, rest) / curvature;
    addScaled(rest, -share, change);
    return share;
  });
  const newest = newestFirst.at(0);
  const scale = newest
    ? newest.curvature / dot(newest.change, newest.change)
    : 1 / Math.sqrt(dot(rest, rest));
  const direction = addScaled(new Float64Array(rest.length), -scale, rest);
  for (let age = newestFirst.length - 1; age >= 0; age--) {
    const { step, change, curvature } = newestFirst[age];
    addScaled(direction, -shares[age] - dot(change, direction) / curvature, step);
  }
  return direction;
}

/** Looks for a point that meets the strong Wolfe conditions. Failing that, gives the lowest that is low enough. */
function searchLine(objective: Objective, from: Point, direction: Float64Array): Point | undefined {
  const firstSlope = dot(from.gradient, direction);
  let short = { length: 0, value: from.value, slope: firstSlope };
  let long = { length: Infinity, value: Infinity };
  let best: Point | undefined;
  for (let trial = 0, length = 1; trial < MAX_TRIALS; trial++) {
    const point = objective(addScaled(from.position.slice(), length, direction));
    const slope = dot(point.gradient, direction);
    const isLowEnough = point.value <= from.value + SUFFICIENT_DECREASE * length * firstSlope;
    if (isLowEnough && Math.abs(slope) <= -SUFFICIENT_FLATTENING * firstSlope) return point;
    if (isLowEnough && point.value < (best ?? from).value) best = point;
    if (isLowEnough && slope < 0) short = { length, value: point.value, slope };
    else long = { length, value: point.value };

    // The bottom of a parabola through the bracket, kept away from its ends.
    const width = long.length - short.length;
    const share = (-short.slope * width) / (2 * (long.value - short.value - short.slope * width));
    length =
      width === Infinity ? 4 * length : short.length + width * Math.min(0.9, Math.max(0.1, share || 0));
  }
  return best;
}

/** Limited-memory BFGS. Stops when no gradient exceeds `tol`, or when the value no longer falls. */
export function minimise(
  objective: Objective,
  start: Float64Array,
  { max_iter, tol }: { max_iter: number; tol: number },
  progress: Progress,
): Point & { iterations: number } {
  let point = objective(start);
  let history: Correction[] = [];
  let iterations = 0;
  while (iterations < max_iter && point.gradient.some((slope) => Math.abs(slope) > tol)) {
    const next = searchLine(objective, point, searchDirection(point.gradient, history));
    if (!next) {
      if (history.length === 0) break;
      history = [];
      continue;
    }
    const step = addScaled(next.position.slice(), -1, point.position);
    const change = addScaled(next.gradient.slice(), -1, point.gradient);
    const curvature = dot(step, change);
    if (curvature > 0) history = [{ step, change, curvature }, ...history.slice(0, CORRECTIONS - 1)];
    const gain = (point.value - next.value) / Math.max(1, point.value);
    point = next;
    progress(++iterations / max_iter);
    if (gain <= LEAST_RELATIVE_GAIN) break;
  }
  return { ...point, iterations };
}
