// Each training row's gradient and hessian, as floats and as a cell.
//
//   cell (i64)   [ gradient: i32 | hessian: i32 ]     both in fixed point
//
// One integer addition then updates both sums, and sums are exact in any order. The scales are as fine as
// they can be without a sum overflowing. Cells only choose splits: leaf values come from the floats.

import { Learner, learner } from './learner';
import { Settings } from './settings';

export class Cell {
  @inline static at(cells: usize, row: i32): i64 {
    return load<i64>(cells + ((<usize>row) << 3));
  }

  @inline static gradient(cell: i64): i32 {
    return <i32>(cell >> 32);
  }

  @inline static hessian(cell: i64): i32 {
    return <i32>cell;
  }

  /** Adds each half by itself, for when a hessian may be negative and would carry. */
  @inline static add(a: i64, b: i64): i64 {
    return ((<i64>(Cell.gradient(a) + Cell.gradient(b))) << 32) | (<i64>(<u32>a + <u32>b));
  }
}

/** Leaves room under 2^31 for the rounding of each row and of the totals. */
const LARGEST_SUM: f64 = 2.0e9;
const LARGEST_SCALE: f64 = 1e37;
const BYTES_PER_PARTIAL_SUM: usize = 4096;

function sumLanes(lanes: v128): f64 {
  const low = <f64>f32x4.extract_lane(lanes, 0) + <f64>f32x4.extract_lane(lanes, 1);
  return low + <f64>f32x4.extract_lane(lanes, 2) + <f64>f32x4.extract_lane(lanes, 3);
}

function chooseScales(): void {
  const gradients = learner.gradients;
  const hessians = learner.hessians;
  let signed: f64 = 0;
  let absolute: f64 = 0;
  let hessian = 2 * Settings.lambda; // the split search adds lambda to each side
  for (let start: usize = 0; start < Learner.arrayBytes(); start += BYTES_PER_PARTIAL_SUM) {
    let signedLanes = f32x4.splat(0);
    let absoluteLanes = signedLanes;
    let hessianLanes = signedLanes;
    for (let at = start, end = min(Learner.arrayBytes(), start + BYTES_PER_PARTIAL_SUM); at < end; at += 16) {
      const gradient = v128.load(gradients + at);
      signedLanes = f32x4.add(signedLanes, gradient);
      absoluteLanes = f32x4.add(absoluteLanes, f32x4.abs(gradient));
      hessianLanes = f32x4.add(hessianLanes, v128.load(hessians + at));
    }
    signed += sumLanes(signedLanes);
    absolute += sumLanes(absoluteLanes);
    hessian += sumLanes(hessianLanes);
  }
  // No set of rows sums to more than all the gradients of one sign.
  learner.gradientScale = <f32>min(LARGEST_SCALE, LARGEST_SUM / ((absolute + abs(signed)) / 2));
  // A power of two keeps counts and whole weights exact.
  const hessianScale = min(LARGEST_SCALE, LARGEST_SUM / hessian);
  learner.hessianScale = reinterpret<f64>(reinterpret<u64>(hessianScale) & 0x7ff0000000000000);
}

function toFixedPoint(values: v128, scale: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(values, scale)));
}

export function fillCells(): void {
  chooseScales();
  const gradientScale = f32x4.splat(<f32>learner.gradientScale);
  const hessianScale = f32x4.splat(<f32>learner.hessianScale);
  const gradients = learner.gradients;
  const hessians = learner.hessians;
  const cells = learner.cells;
  for (let at: usize = 0, end = Learner.arrayBytes(); at < end; at += 16) {
    const gradient = toFixedPoint(v128.load(gradients + at), gradientScale);
    const hessian = toFixedPoint(v128.load(hessians + at), hessianScale);
    v128.store(cells + 2 * at, v128.shuffle<i32>(hessian, gradient, 0, 4, 1, 5));
    v128.store(cells + 2 * at, v128.shuffle<i32>(hessian, gradient, 2, 6, 3, 7), 16);
  }
}
