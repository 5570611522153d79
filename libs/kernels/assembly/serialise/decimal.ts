// Numbers to and from decimal text. Each writer returns the address after what it wrote.

export const enum Char {
  Quote = 0x22,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Point = 0x2e,
  Zero = 0x30,
  E = 0x45,
  Open = 0x5b,
  Backslash = 0x5c,
  Close = 0x5d,
  LowerE = 0x65,
}

const LARGEST_POWER = 80;
const powersOfTen = memory.data((2 * LARGEST_POWER + 1) * 8);
for (let exponent = 0, power = 1.0; exponent <= LARGEST_POWER; exponent++, power *= 10) {
  store<f64>(powersOfTen + (LARGEST_POWER + exponent) * 8, power);
  store<f64>(powersOfTen + (LARGEST_POWER - exponent) * 8, 1 / power);
}

/** Exponents beyond the table are far outside float32's range, so they are clamped. */
function powerOfTen(exponent: i32): f64 {
  return load<f64>(powersOfTen + (LARGEST_POWER + max(-LARGEST_POWER, min(LARGEST_POWER, exponent))) * 8);
}

export function writeText(at: usize, text: string): usize {
  for (let index = 0, length = text.length; index < length; index++)
    store<u8>(at++, load<u16>(changetype<usize>(text) + 2 * index));
  return at;
}

export function writeInteger(at: usize, value: i32): usize {
  if (value < 0) store<u8>(at++, Char.Minus);
  let rest = <u32>abs(value);
  let end = at + 1;
  for (let higher = rest; higher >= 10; higher /= 10) end++;
  for (let digit = end; digit > at; rest /= 10) store<u8>(--digit, Char.Zero + (rest % 10));
  return end;
}

/** Writes nine significant digits, which identify a float32. XGBoost refuses a float without a point or an E. */
export function writeFloat(at: usize, value: f32): usize {
  if (value < 0) store<u8>(at++, Char.Minus);
  const size = <f64>abs(value);
  if (size == Infinity) return writeText(at, 'Infinity');
  if (size < 1e7 && size == floor(size)) return writeText(writeInteger(at, <i32>size), '.0');
  // 1233 / 4096 is log10(2). The estimate is right or one too low.
  let exponent = ((<i32>(reinterpret<u64>(size) >> 52) - 1023) * 1233) >> 12;
  if (size * powerOfTen(8 - exponent) >= 999999999.5) exponent++;
  let end = writeInteger(at + 1, <i32>nearest(size * powerOfTen(8 - exponent)));
  store<u8>(at, load<u8>(at, 1));
  store<u8>(at, Char.Point, 1);
  while (end > at + 3 && load<u8>(end - 1) == Char.Zero) end--;
  store<u8>(end, Char.E);
  return writeInteger(end + 1, exponent);
}

function digitAt(at: usize): u32 {
  return <u32>load<u8>(at) - Char.Zero;
}

/** Stores the number at `at` in `result` as an f64. Returns the address after it, or 0 if there is none. */
export function readNumber(at: usize, result: usize): usize {
  const sign: f64 = load<u8>(at) == Char.Minus ? -1 : 1;
  if (sign < 0) at++;
  // XGBoost writes these two words, although JSON lacks them.
  if ((load<u32>(at) & 0xffffff) == 0x4e614e /* NaN */) {
    store<f64>(result, NaN);
    return at + 3;
  }
  if (load<u64>(at) == 0x7974696e69666e49 /* Infinity */) {
    store<f64>(result, sign * Infinity);
    return at + 8;
  }
  if (digitAt(at) > 9) return 0;
  let digits: f64 = 0;
  let exponent = 0;
  for (; digitAt(at) <= 9; at++) digits = digits * 10 + digitAt(at);
  if (load<u8>(at) == Char.Point)
    for (at++; digitAt(at) <= 9; at++, exponent--) digits = digits * 10 + digitAt(at);
  if (load<u8>(at) == Char.E || load<u8>(at) == Char.LowerE) {
    const next = load<u8>(++at);
    if (next == Char.Minus || next == Char.Plus) at++;
    if (digitAt(at) > 9) return 0;
    let written = 0;
    for (; digitAt(at) <= 9; at++) written = min(written * 10 + <i32>digitAt(at), 9999);
    exponent += next == Char.Minus ? -written : written;
  }
  store<f64>(result, sign * (exponent < 0 ? digits / powerOfTen(-exponent) : digits * powerOfTen(exponent)));
  return at;
}
