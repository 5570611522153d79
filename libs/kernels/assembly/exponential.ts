// 2^-x is 2^-n × 2^f, where n is x rounded and f is n - x. For f within ±1/2, 2^f is (f² + a + bf) / (f² + a - bf)
// to one part in two million; a and b are fitted so that neighbouring pieces meet.

// V8 rebuilds a vector constant on every pass of a loop, on the units that do the arithmetic. A load is cheaper.
const CONSTANTS = memory.data<f32>([60, 12582912, 25.04558, 8.6800708]);

export class Exponential {
  /** 2^-x in each lane, for x of zero or more. It stops falling at 2^-60, as denormal numbers are slow. */
  @inline static halvings(lanes: v128): v128 {
    return Exponential.quotient(lanes, false);
  }

  /** 2^-x / (1 + 2^-x) in each lane, for x of -60 or more. */
  @inline static logistic(lanes: v128): v128 {
    return Exponential.quotient(lanes, true);
  }

  @inline private static quotient(lanes: v128, isLogistic: bool): v128 {
    const x = f32x4.pmin(lanes, v128.load32_splat(CONSTANTS));
    // Adding 1.5 × 2^23 rounds to an integer and leaves that integer in the low bits.
    const rounder = v128.load32_splat(CONSTANTS, 4);
    const shifted = f32x4.sub(rounder, x);
    const fraction = f32x4.sub(f32x4.sub(rounder, shifted), x);
    const even = f32x4.add(f32x4.mul(fraction, fraction), v128.load32_splat(CONSTANTS, 8));
    const odd = f32x4.mul(fraction, v128.load32_splat(CONSTANTS, 12));
    const numerator = i32x4.add(f32x4.add(even, odd), i32x4.shl(shifted, 23));
    const denominator = f32x4.sub(even, odd);
    return f32x4.div(numerator, isLogistic ? f32x4.add(numerator, denominator) : denominator);
  }
}
