export const LINE_FEED = 10;
export const CARRIAGE_RETURN = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const PLUS = 43;
export const MINUS = 45;
export const POINT = 46;
export const SLASH = 47;
export const ZERO = 48;
export const COLON = 58;
export const LETTER_T = 84;
export const LETTER_Z = 90;

export const DAY_MS: i64 = 86400000;

// prettier-ignore
const POWERS_OF_TEN = memory.data<f64>([
  1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
]);

const SMALL_POWERS = memory.data<u32>([1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000]);

/** Exact for exponents from 0 to 22. */
export function powerOfTen(exponent: i32): f64 {
  return load<f64>(POWERS_OF_TEN + ((<usize>exponent) << 3));
}

/** The position in the text being read or written. */
export class Cursor {
  static at: usize = 0;

  @inline static peek(): i32 {
    return load<u8>(Cursor.at);
  }

  @inline static isAtDigit(): bool {
    return <u32>(Cursor.peek() - ZERO) < 10;
  }

  /** Steps over `byte` if it is next. */
  @inline static take(byte: i32): bool {
    if (Cursor.peek() != byte) return false;
    Cursor.at++;
    return true;
  }

  /** Steps over a run of digits, appending them to `value`. It takes up to eight at once, with no branch for each. */
  @inline static takeDigits(value: u64): u64 {
    let at = Cursor.at;
    let count: u64;
    do {
      const bytes = load<u64>(at) ^ 0x3030303030303030;
      const nonDigits = (bytes | (bytes + 0x7676767676767676)) & 0x8080808080808080;
      count = ctz(nonDigits) >> 3;
      if (count == 0) break;
      // Neighbouring digits are joined into pairs, the pairs into fours, and those into the number.
      let digits = bytes << (64 - 8 * count);
      digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
      digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
      digits = (digits * 10000 + (digits >> 32)) & 0xffffffff;
      value = value * load<u32>(SMALL_POWERS + ((<usize>count) << 2)) + digits;
      at += <usize>count;
    } while (count == 8);
    Cursor.at = at;
    return value;
  }

  @inline static put(byte: i32): void {
    store<u8>(Cursor.at++, byte);
  }

  /** Writes the last `count` digits of `value`, padded with zeros. */
  @inline static putDigits(value: u64, count: i32): void {
    const start = Cursor.at;
    for (let place = count - 1; place >= 0; place--, value /= 10)
      store<u8>(start + place, ZERO + <i32>(value % 10));
    Cursor.at = start + count;
  }
}
