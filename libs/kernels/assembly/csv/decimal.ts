// Exact conversion between doubles and decimals of up to 19 digits, without big integers.

import { powerOfTen } from './text';

const SPLITTER: f64 = 134217729; // 2^27 + 1

function upperHalf(value: f64): f64 {
  const scaled = value * SPLITTER;
  return scaled - (scaled - value);
}

/** Exactly what rounding takes from `a * b`, by Dekker's product. */
function productError(a: f64, b: f64): f64 {
  const aHigh = upperHalf(a);
  const aLow = a - aHigh;
  const bHigh = upperHalf(b);
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The double nearest to `digits / 10^decimals`. */
export function fromDecimal(digits: u64, decimals: i32): f64 {
  const scale = powerOfTen(decimals);
  // Both operands are then exact, so the one division rounds correctly.
  if (digits >> 53 == 0) return <f64>(<i64>digits) / scale;
  const head = <f64>digits;
  const tail = <f64>(<i64>(digits - <u64>head));
  const quotient = head / scale;
  const remainder = head - quotient * scale - productError(quotient, scale) + tail;
  return quotient + remainder / scale;
}

/** The whole number nearest to `value * 10^decimals`. */
export function toDecimal(value: f64, decimals: i32): u64 {
  const scale = powerOfTen(decimals);
  const whole = nearest(value * scale);
  return <i64>whole + <i64>nearest(value * scale - whole + productError(value, scale));
}
