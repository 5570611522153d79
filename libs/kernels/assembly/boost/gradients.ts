// Each training row's gradient and hessian, as floats and as a cell.
//
//   cell (i64)   [ gradient: i32 | hessian: i32 ]     both in fixed point
//
// One integer addition then updates both sums, and sums are exact in any order. The scales are as fine as
// they can be without a sum overflowing. Cells only choose splits: leaf values come from the floats.

import { allocate, allocateZeroed } from '../arena';
import { Dataset } from './dataset';

export class Cell {
  @inline static gradient(cell: i64): i32 {
    return <i32>(cell >> 32);
  }

  @inline static hessian(cell: i64): i32 {
    return <i32>cell;
  }
}

export class Gradients {
  static gradients: usize;
  static hessians: usize;
  static cells: usize;
  static gradientScale: f64;
  static hessianScale: f64;

  @inline static cell(row: i32): i64 {
    return load<i64>(Gradients.cells + ((<usize>row) << 3));
  }

  /** The size of a float array of training rows, padded to whole vectors. The padding holds zeros. */
  @inline static bytes(): usize {
    return (<usize>((Dataset.trainingRows + 3) & ~3)) << 2;
  }
}

export function allocateGradients(): void {
  Gradients.gradients = allocateZeroed(Gradients.bytes());
  Gradients.hessians = allocateZeroed(Gradients.bytes());
  Gradients.cells = allocate(Gradients.bytes() * 2);
}

/** Leaves room under 2^31 for the rounding of each row and of the totals. */
const LARGEST_SUM: f64 = 2.0e9;
const LARGEST_SCALE: f64 = 1e37;
const BYTES_PER_PARTIAL_SUM: usize = 4096;

function sumLanes(lanes: v128): f64 {
  const low = <f64>f32x4.extract_lane(lanes, 0) + <f64>f32x4.extract_lane(lanes, 1);
  return low + <f64>f32x4.extract_lane(lanes, 2) + <f64>f32x4.extract_lane(lanes, 3);
}

function chooseScales(lambda: f64): void {
  const gradients = Gradients.gradients;
  const hessians = Gradients.hessians;
  let signed: f64 = 0;
  let absolute: f64 = 0;
  let hessian = 2 * lambda; // the split search adds lambda to each side
  for (let start: usize = 0; start < Gradients.bytes(); start += BYTES_PER_PARTIAL_SUM) {
    let signedLanes = f32x4.splat(0);
    let absoluteLanes = signedLanes;
    let hessianLanes = signedLanes;
    for (let at = start, end = min(Gradients.bytes(), start + BYTES_PER_PARTIAL_SUM); at < end; at += 16) {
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
  Gradients.gradientScale = <f32>min(LARGEST_SCALE, LARGEST_SUM / ((absolute + abs(signed)) / 2));
  // A power of two keeps counts and whole weights exact.
  const hessianScale = min(LARGEST_SCALE, LARGEST_SUM / hessian);
  Gradients.hessianScale = reinterpret<f64>(reinterpret<u64>(hessianScale) & 0x7ff0000000000000);
}

function toFixedPoint(values: v128, scale: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(values, scale)));
}

export function fillCells(lambda: f64): void {
  chooseScales(lambda);
  const gradientScale = f32x4.splat(<f32>Gradients.gradientScale);
  const hessianScale = f32x4.splat(<f32>Gradients.hessianScale);
  const gradients = Gradients.gradients;
  const hessians = Gradients.hessians;
  const cells = Gradients.cells;
  for (let at: usize = 0, end = Gradients.bytes(); at < end; at += 16) {
    const gradient = toFixedPoint(v128.load(gradients + at), gradientScale);
    const hessian = toFixedPoint(v128.load(hessians + at), hessianScale);
    v128.store(cells + 2 * at, v128.shuffle<i32>(hessian, gradient, 0, 4, 1, 5));
    v128.store(cells + 2 * at, v128.shuffle<i32>(hessian, gradient, 2, 6, 3, 7), 16);
  }
}

export function sumCells(rows: usize, count: i32): i64 {
  let total: i64 = 0;
  for (let at = rows, end = rows + ((<usize>count) << 2); at < end; at += 4)
    total += Gradients.cell(load<i32>(at));
  return total;
}
