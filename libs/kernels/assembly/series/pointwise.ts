// Loops test at the bottom, because V8 moves the work that comes before a `for` loop into it.

export function multiply(out: usize, a: usize, b: usize, bytes: usize): void {
  let at: usize = 0;
  do v128.store(out + at, f64x2.mul(v128.load(a + at), v128.load(b + at)));
  while ((at += 16) < bytes);
}

export function divide(out: usize, a: usize, b: usize, bytes: usize): void {
  let at: usize = 0;
  do v128.store(out + at, f64x2.div(v128.load(a + at), v128.load(b + at)));
  while ((at += 16) < bytes);
}

export function divideBy(out: usize, a: usize, divisor: f64, bytes: usize): void {
  const divisors = f64x2.splat(divisor);
  let at: usize = 0;
  do v128.store(out + at, f64x2.div(v128.load(a + at), divisors));
  while ((at += 16) < bytes);
}

export function floor(out: usize, a: usize, bytes: usize): void {
  let at: usize = 0;
  do v128.store(out + at, f64x2.floor(v128.load(a + at)));
  while ((at += 16) < bytes);
}

export function max(out: usize, a: usize, b: usize, bytes: usize): void {
  let at: usize = 0;
  do v128.store(out + at, f64x2.pmax(v128.load(a + at), v128.load(b + at)));
  while ((at += 16) < bytes);
}

export function min(out: usize, a: usize, b: usize, bytes: usize): void {
  let at: usize = 0;
  do v128.store(out + at, f64x2.pmin(v128.load(a + at), v128.load(b + at)));
  while ((at += 16) < bytes);
}

/** a / b, or `whenZero` where b is zero. */
export function divideOr(out: usize, a: usize, b: usize, bytes: usize, whenZero: f64): void {
  const fallback = f64x2.splat(whenZero);
  let at: usize = 0;
  do {
    const divisor = v128.load(b + at);
    const isZero = f64x2.eq(divisor, f64x2.splat(0));
    v128.store(out + at, v128.bitselect(fallback, f64x2.div(v128.load(a + at), divisor), isZero));
  } while ((at += 16) < bytes);
}

/** Negative input, which only rounding produces here, gives zero. */
export function sqrt(out: usize, a: usize, bytes: usize): void {
  let at: usize = 0;
  do v128.store(out + at, f64x2.sqrt(f64x2.pmax(v128.load(a + at), f64x2.splat(0))));
  while ((at += 16) < bytes);
}

export function log(out: usize, a: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 8) store<f64>(out + at, Math.log(load<f64>(a + at)));
}

/** Linear between the entries of a table. */
export function lookUp(out: usize, positions: usize, table: usize, bytes: usize): void {
  // Adding this leaves a small whole number in the low half of an f64, sooner than a conversion would.
  const shift = f64x2.splat(4503599627370496);
  for (let at: usize = 0; at < bytes; at += 8) {
    const position = v128.load64_splat(positions + at);
    const whole = f64x2.floor(position);
    const entry = table + (i32x4.extract_lane(f64x2.add(whole, shift), 0) << 3);
    const part = f64x2.extract_lane(f64x2.sub(position, whole), 0);
    store<f64>(out + at, load<f64>(entry) + part * (load<f64>(entry, 8) - load<f64>(entry)));
  }
}

/** Rounds to f32. Returns whether every result is finite. */
export function narrow(out: usize, a: usize, bytes: usize): bool {
  let faults = f32x4.splat(0);
  const end = a + bytes;
  for (; a + 32 <= end; a += 32, out += 16) {
    const low = f32x4.demote_f64x2_zero(v128.load(a));
    const values = v128.shuffle<i64>(low, f32x4.demote_f64x2_zero(v128.load(a, 16)), 0, 2);
    v128.store(out, values);
    faults = v128.or(faults, f32x4.sub(values, values));
  }
  for (; a < end; a += 8, out += 4) {
    const value = <f32>load<f64>(a);
    store<f32>(out, value);
    faults = v128.or(faults, f32x4.splat(value - value));
  }
  return !v128.any_true(faults);
}
