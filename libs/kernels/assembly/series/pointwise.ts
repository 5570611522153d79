export function add(out: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.add(v128.load(a + at), v128.load(b + at)));
}

export function subtract(out: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.sub(v128.load(a + at), v128.load(b + at)));
}

export function multiply(out: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.mul(v128.load(a + at), v128.load(b + at)));
}

export function divide(out: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.div(v128.load(a + at), v128.load(b + at)));
}

export function max(out: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.max(v128.load(a + at), v128.load(b + at)));
}

export function min(out: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.min(v128.load(a + at), v128.load(b + at)));
}

/** a / b, or `whenZero` where b is zero. */
export function divideOr(out: usize, a: usize, b: usize, whenZero: f64, bytes: usize): void {
  const fallback = f64x2.splat(whenZero);
  for (let at: usize = 0; at < bytes; at += 16) {
    const divisor = v128.load(b + at);
    const isZero = f64x2.eq(divisor, f64x2.splat(0));
    v128.store(out + at, v128.bitselect(fallback, f64x2.div(v128.load(a + at), divisor), isZero));
  }
}

export function scaleAndShift(out: usize, a: usize, factor: f64, offset: f64, bytes: usize): void {
  const factors = f64x2.splat(factor);
  const offsets = f64x2.splat(offset);
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.add(f64x2.mul(v128.load(a + at), factors), offsets));
}

/** Negative input, which only rounding produces here, gives zero. */
export function sqrt(out: usize, a: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(out + at, f64x2.sqrt(f64x2.pmax(v128.load(a + at), f64x2.splat(0))));
}

export function log(out: usize, a: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 8) store<f64>(out + at, Math.log(load<f64>(a + at)));
}

/** Rounds to f32. */
export function narrow(out: usize, a: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store64_lane(out + (at >> 1), f32x4.demote_f64x2_zero(v128.load(a + at)), 0);
}
