import { fromDecimal } from './decimal';
import { Cursor } from './text';

const MOST_DIGITS: usize = 19; // what a u64 always holds

/** Reads digits with an optional decimal mark. With no digit, or too many, it stays put and returns NaN. */
export function readNumber(decimalMark: i32): f64 {
  const start = Cursor.at;
  let digits = Cursor.takeDigits(0);
  let count = Cursor.at - start;
  let decimals: usize = 0;
  if (Cursor.take(decimalMark)) {
    digits = Cursor.takeDigits(digits);
    decimals = Cursor.at - start - count - 1;
    count += decimals;
  }
  if (count == 0 || count > MOST_DIGITS) {
    Cursor.at = start;
    return NaN;
  }
  return fromDecimal(digits, <i32>decimals);
}
