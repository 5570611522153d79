import { Exponential } from '../exponential';
import { softmaxLines } from '../softmax';
import { LINE_BYTES } from './tile';

// In the order of ACTIVATIONS in src/mlp.
const TANH = 0;
const LOGISTIC = 1;
const RELU = 2;
export const SOFTMAX = 3;

// Each is a rate, a height and an offset: the function is offset + height × 2^-y / (1 + 2^-y), for y = rate × x.
const TANH_CURVE = memory.data<f32>([2.88539008, -2, 1]);
const LOGISTIC_CURVE = memory.data<f32>([-1.44269504, 1, 0]);
const LOWEST_POWER = memory.data<f32>([-60]);

export function squash(line: usize, span: i32, curve: usize): void {
  const rate = v128.load32_splat(curve);
  const height = v128.load32_splat(curve, 4);
  const offset = v128.load32_splat(curve, 8);
  const lowest = v128.load32_splat(LOWEST_POWER);
  for (let at = line; at < line + span; at += 32) {
    const low = Exponential.logistic(f32x4.pmax(f32x4.mul(v128.load(at), rate), lowest));
    const high = Exponential.logistic(f32x4.pmax(f32x4.mul(v128.load(at, 16), rate), lowest));
    v128.store(at, f32x4.add(offset, f32x4.mul(height, low)));
    v128.store(at, f32x4.add(offset, f32x4.mul(height, high)), 16);
  }
}

function rectify(line: usize, span: i32): void {
  // Negative floats are negative integers.
  for (let at = line; at < line + span; at += 16) v128.store(at, i32x4.max_s(v128.load(at), i32x4.splat(0)));
}

export function activate(activation: i32, tile: usize, units: i32, span: i32): void {
  if (activation == SOFTMAX) return softmaxLines(tile, tile, units, LINE_BYTES, span);
  for (let line = tile; line < tile + units * LINE_BYTES; line += LINE_BYTES) {
    if (activation == TANH) squash(line, span, TANH_CURVE);
    else if (activation == LOGISTIC) squash(line, span, LOGISTIC_CURVE);
    else rectify(line, span);
  }
}

function backThroughSoftmax(tile: usize, errors: usize, units: i32, span: i32): void {
  const end = units * LINE_BYTES;
  for (let first = 0; first < span; first += 16) {
    let mean = f32x4.splat(0);
    for (let at = first; at < end; at += LINE_BYTES)
      mean = f32x4.add(mean, f32x4.mul(v128.load(tile + at), v128.load(errors + at)));
    for (let at = first; at < end; at += LINE_BYTES)
      v128.store(tile + at, f32x4.mul(v128.load(tile + at), f32x4.sub(v128.load(errors + at), mean)));
  }
}

/** Replaces a layer's outputs with the loss's gradient before the activation, given `errors`, the one after it. */
export function backThrough(activation: i32, tile: usize, errors: usize, units: i32, span: i32): void {
  if (activation == SOFTMAX) return backThroughSoftmax(tile, errors, units, span);
  const ones = f32x4.splat(1);
  // The slope is (1 - y)(1 + y) for tanh, and (1 - y)(0 + y) for the logistic function.
  const shift = f32x4.splat(activation == TANH ? 1 : 0);
  for (let line = 0; line < units * LINE_BYTES; line += LINE_BYTES) {
    if (activation == RELU) {
      for (let at = line; at < line + span; at += 16)
        v128.store(tile + at, v128.and(v128.load(errors + at), f32x4.gt(v128.load(tile + at), shift)));
    } else {
      for (let at = line; at < line + span; at += 16) {
        const y = v128.load(tile + at);
        const slope = f32x4.mul(f32x4.sub(ones, y), f32x4.add(shift, y));
        v128.store(tile + at, f32x4.mul(v128.load(errors + at), slope));
      }
    }
  }
}
