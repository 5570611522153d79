import { dtoa_buffered } from 'util/number';
import { fromDecimal, toDecimal } from './decimal';
import { COLON, Cursor, DAY_MS, LETTER_T, LETTER_Z, MINUS, POINT, powerOfTen, ZERO } from './text';

/** Beyond this, `fromDecimal` is not known to be exact. */
const MOST_DECIMALS = 19;
const UTF16_SCRATCH = memory.data(128);

/** Writes `digits / 10^decimals`, without trailing zeros. `count` is the number of digits, or one more. */
function writeDecimal(digits: u64, count: i32, decimals: i32): void {
  if (<i64>digits < <i64>powerOfTen(count - 1)) count--;
  const wholeDigits = max(1, count - decimals);
  const start = Cursor.at;
  // One more leading zero makes room for the point.
  Cursor.putDigits(digits, 1 + wholeDigits + decimals);
  for (let at = start; at < start + wholeDigits; at++) store<u8>(at, load<u8>(at + 1));
  store<u8>(start + wholeDigits, POINT);
  while (load<u8>(Cursor.at - 1) == ZERO) Cursor.at--;
  if (load<u8>(Cursor.at - 1) == POINT) Cursor.at--;
}

/** Writes the fewest digits that read back as `value`. Returns false if it is too large or small for that. */
function writePlain(value: f64, isSingle: bool): bool {
  if (value < 1e-7 || value >= (isSingle ? 1e6 : 1e15)) return false;
  // 1233 / 4096 is log10(2), so this is the decimal exponent or one less.
  let exponent = ((<i32>(reinterpret<u64>(value) >> 52) - 1023) * 1233) >> 12;
  if (value * 1e7 >= powerOfTen(exponent + 8)) exponent++;
  for (let count = isSingle ? 6 : 15; count <= 17; count++) {
    const decimals = count - 1 - exponent;
    if (decimals < 0 || decimals > MOST_DECIMALS) return false;
    const digits = toDecimal(value, decimals);
    const readBack = fromDecimal(digits, decimals);
    if (isSingle ? <f32>readBack != <f32>value : readBack != value) continue;
    writeDecimal(digits, count + <i32>(<i64>digits >= <i64>powerOfTen(count)), decimals);
    return true;
  }
  return false;
}

/** Writes text that reads back as exactly `value`, in its own precision. */
export function writeNumber(value: f64, isSingle: bool): void {
  if (value < 0) Cursor.put(MINUS);
  value = abs(value);
  if (value == 0) Cursor.put(ZERO);
  else if (!writePlain(value, isSingle)) {
    const length = <usize>dtoa_buffered<f64>(UTF16_SCRATCH, value);
    for (let index: usize = 0; index < length; index++) Cursor.put(load<u8>(UTF16_SCRATCH + (index << 1)));
  }
}

function writeField(value: i64, digits: i32, mark: i32): void {
  Cursor.putDigits(value, digits);
  Cursor.put(mark);
}

/** ISO 8601 in UTC. https://howardhinnant.github.io/date_algorithms.html#civil_from_days */
export function writeTime(epochMs: f64): void {
  const sinceYearZero = <i64>epochMs + 719468 * DAY_MS;
  const days = sinceYearZero / DAY_MS;
  const ms = sinceYearZero % DAY_MS;
  const dayOfEra = days % 146097;
  const yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36524 - dayOfEra / 146096) / 365;
  const dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
  const sinceMarch = (5 * dayOfYear + 2) / 153;
  writeField((days / 146097) * 400 + yearOfEra + <i64>(sinceMarch >= 10), 4, MINUS);
  writeField(((sinceMarch + 2) % 12) + 1, 2, MINUS);
  writeField(dayOfYear - (153 * sinceMarch + 2) / 5 + 1, 2, LETTER_T);
  writeField(ms / 3600000, 2, COLON);
  writeField((ms / 60000) % 60, 2, COLON);
  writeField((ms / 1000) % 60, 2, POINT);
  writeField(ms % 1000, 3, LETTER_Z);
}
