// The commonest numeric dates and times. Each function returns NaN for anything else, which the caller
// then hands to the general parser.

import { COLON, Cursor, DAY_MS, LETTER_Z, MINUS, PLUS, POINT, SLASH, SPACE, ZERO } from './text';

const SPACE_GMT: u32 = 0x544d4720; // " GMT", little-endian

/** A number of `fewest` to `most` digits, or -1. */
function readField(fewest: usize, most: usize): i32 {
  const start = Cursor.at;
  const value = <i32>Cursor.takeDigits(0);
  return Cursor.at - start >= fewest && Cursor.at - start <= most ? value : -1;
}

/** https://howardhinnant.github.io/date_algorithms.html#days_from_civil */
function midnightOf(year: i32, month: i32, day: i32): f64 {
  if (year < 1900 || month < 1 || month > 12 || day < 1) return NaN;
  const isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  if (day > (month == 2 ? 28 + <i32>isLeap : 30 + ((month + (month >> 3)) & 1))) return NaN;
  const years = month > 2 ? year : year - 1;
  const dayOfYear = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
  return <f64>(<i64>(years * 365 + years / 4 - years / 100 + years / 400 + dayOfYear - 719468) * DAY_MS);
}

function readNewDate(isDayFirst: bool): f64 {
  const start = Cursor.at;
  const first = readField(1, 8);
  const width = Cursor.at - start;
  if (width == 8) return midnightOf(first / 10000, (first / 100) % 100, first % 100);
  const mark = Cursor.peek();
  if (mark != MINUS && mark != POINT && mark != SLASH) return NaN;
  Cursor.at++;
  const second = readField(1, 2);
  if (!Cursor.take(mark)) return NaN;
  if (width == 4) return midnightOf(first, second, readField(1, 2));
  if (width > 2) return NaN;
  return midnightOf(readField(4, 4), isDayFirst ? second : first, isDayFirst ? first : second);
}

// The date last read: its text with the byte after it, as a mask of the bytes to compare, and its value.
let lastText = i8x16.splat(0);
let lastMask = 0;
let lastDate: f64 = NaN;

export function forgetLastDate(): void {
  lastMask = 0;
}

/** 2025-01-31, 31.01.2025, 1/31/2025 or 20250131, as epoch ms. Most rows have the date of the row before. */
export function readDate(isDayFirst: bool): f64 {
  const start = Cursor.at;
  const text = v128.load(start);
  if (lastMask != 0 && (i8x16.bitmask(i8x16.eq(text, lastText)) & lastMask) == lastMask) {
    Cursor.at += popcnt(lastMask) - 1;
    return lastDate;
  }
  lastDate = readNewDate(isDayFirst);
  lastText = text;
  lastMask = isNaN(lastDate) ? 0 : (2 << i32(Cursor.at - start)) - 1;
  return lastDate;
}

function sinceMidnight(hour: i32, minute: i32, second: i32, ms: i32): f64 {
  if (<u32>hour > 23 || <u32>minute > 59 || <u32>second > 59) return NaN;
  return <f64>(((hour * 60 + minute) * 60 + second) * 1000 + ms);
}

/** The whole ms of a fraction of a second, if there is one. */
function readFraction(): f64 {
  if (!Cursor.take(POINT) && !Cursor.take(COLON)) return 0;
  if (!Cursor.isAtDigit()) return NaN;
  let ms = 0;
  for (let weight: u32 = 100; Cursor.isAtDigit(); weight /= 10, Cursor.at++)
    ms += weight * (Cursor.peek() - ZERO);
  return ms;
}

/** 14:30, 14:30:05, 14:30:05.250, 14:30:05:250, 143005 or 143005250, as ms since midnight. */
export function readClock(): f64 {
  const start = Cursor.at;
  // hh:mm:ss, by far the commonest, is checked and read in one word.
  const word = load<u64>(start) ^ 0x30303a30303a3030;
  if (((word | (word + 0x76767f76767f7676)) & 0x8080808080808080) == 0) {
    const pairs = word * 10 + (word >> 8);
    Cursor.at += 8;
    return sinceMidnight(<u8>pairs, <u8>(pairs >> 24), <u8>(pairs >> 48), 0) + readFraction();
  }
  const first = readField(1, 9);
  const width = Cursor.at - start;
  if (width == 6 || width == 9) {
    const whole = width == 6 ? first : first / 1000;
    return sinceMidnight(whole / 10000, (whole / 100) % 100, whole % 100, width == 6 ? 0 : first % 1000);
  }
  if (width > 2 || !Cursor.take(COLON)) return NaN;
  const minute = readField(2, 2);
  if (!Cursor.take(COLON)) return sinceMidnight(first, minute, 0, 0);
  return sinceMidnight(first, minute, readField(2, 2), 0) + readFraction();
}

/** Z, +02:00, +0200 or GMT+0200, as ms ahead of UTC. Where there is none it stays put and returns 0. */
export function readOffset(separator: i32): f64 {
  if (Cursor.take(LETTER_Z)) return 0;
  if (separator != SPACE && load<u32>(Cursor.at) == SPACE_GMT) Cursor.at += 4;
  const sign = Cursor.take(PLUS) ? 1 : Cursor.take(MINUS) ? -1 : 0;
  if (sign == 0) return 0;
  const start = Cursor.at;
  const first = readField(2, 4);
  if (Cursor.at - start == 4) return sign * sinceMidnight(first / 100, first % 100, 0, 0);
  if (Cursor.at - start != 2) return NaN;
  return sign * sinceMidnight(first, Cursor.take(COLON) ? readField(2, 2) : 0, 0, 0);
}
