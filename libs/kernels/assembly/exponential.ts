export class Exponential {
  /**
   * Two to the power of minus each lane, to about one part in five million. Lanes must be zero or more.
   * The result stops falling at 2^-60, so that products with it never become denormal, which is slow.
   */
  @inline static halvings(lanes: v128): v128 {
    const x = f32x4.pmin(lanes, f32x4.splat(60));
    // Adding 1.5 * 2^23 rounds to an integer and leaves that integer in the low bits.
    const rounder = f32x4.splat(12582912);
    const shifted = f32x4.sub(rounder, x);
    const fraction = f32x4.sub(f32x4.sub(rounder, shifted), x);
    let power = f32x4.add(f32x4.mul(fraction, f32x4.splat(1.3264727e-3)), f32x4.splat(9.6715129e-3));
    power = f32x4.add(f32x4.mul(fraction, power), f32x4.splat(5.5507337e-2));
    power = f32x4.add(f32x4.mul(fraction, power), f32x4.splat(2.4022242e-1));
    power = f32x4.add(f32x4.mul(fraction, power), f32x4.splat(6.9314698e-1));
    power = f32x4.add(f32x4.mul(fraction, power), f32x4.splat(1));
    return i32x4.add(power, i32x4.shl(shifted, 23));
  }
}
