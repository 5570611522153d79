// Reads plain rows into columns, and stops at the first row that is anything else.
//
//   columns  f64 [slot][capacity]   slot 0 is the time, and the numbers follow
//   forms    u8  [capacity]         how each row's time was written

import { readNumber } from './read-number';
import { forgetLastDate, readClock, readDate, readOffset } from './read-time';
import { CARRIAGE_RETURN, Cursor, LETTER_T, LINE_FEED, QUOTE, SPACE } from './text';

// What a cell holds. These and the forms are mirrored in src/csv/index.ts.
const IGNORED = 0;
const SYMBOL = 1;
const DATE_TIME = 2;
const CLOCK = 3;
const FIRST_SLOT = 4;

const FORM_NUMBER = 0;
const FORM_CLOCK = 1;
const FORM_INSTANT = 2;

let roles: usize, width: i32, separator: i32, decimalMark: i32, isDayFirst: bool;
let symbol: usize, symbolBytes: usize;
let columns: usize, forms: usize, capacity: usize;
let usedCells: i32, hasClockCell: bool;
let rowCount: usize;
let form: i32;

export function configureReader(
  rolesAt: usize,
  cells: i32,
  separatorByte: i32,
  decimalByte: i32,
  dayFirst: bool,
  symbolAt: usize,
  symbolLength: usize,
  columnsAt: usize,
  formsAt: usize,
  rows: usize,
): void {
  roles = rolesAt;
  width = cells;
  separator = separatorByte;
  decimalMark = decimalByte;
  isDayFirst = dayFirst;
  symbol = symbolAt;
  symbolBytes = symbolLength;
  columns = columnsAt;
  forms = formsAt;
  capacity = rows;
  hasClockCell = false;
  forgetLastDate();
  for (let cell = 0; cell < width; cell++) {
    if (load<u8>(roles + cell) == CLOCK) hasClockCell = true;
    if (load<u8>(roles + cell) != IGNORED) usedCells = cell + 1;
  }
}

/** A bit for each of the bytes that is `stop` or a line end. */
function stopsIn(bytes: v128, stop: i32): i32 {
  const isLineEnd = v128.or(
    i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)),
    i8x16.eq(bytes, i8x16.splat(<i8>CARRIAGE_RETURN)),
  );
  return i8x16.bitmask(v128.or(isLineEnd, i8x16.eq(bytes, i8x16.splat(<i8>stop))));
}

/** Moves to the next `stop` byte or line end. */
function skipTo(stop: i32): void {
  let stops: i32;
  while ((stops = stopsIn(v128.load(Cursor.at), stop)) == 0) Cursor.at += 16;
  Cursor.at += ctz(stops);
}

/** Moves to the line end, and returns how many separators it passed, or -1 if it met a quote. */
function skipLine(): i32 {
  let separators = 0;
  for (let at = Cursor.at; ; at += 16) {
    const bytes = v128.load(at);
    const stops = stopsIn(bytes, QUOTE);
    const before = (stops - 1) & ~stops;
    separators += popcnt(i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(<i8>separator))) & before);
    if (stops == 0) continue;
    Cursor.at = at + ctz(stops);
    return Cursor.peek() == QUOTE ? -1 : separators;
  }
}

function readZonedClock(): f64 {
  const clock = readClock();
  const clockEnd = Cursor.at;
  const offset = readOffset(separator);
  if (Cursor.at != clockEnd) form = FORM_INSTANT;
  return clock - offset;
}

/** Returns false, with the cursor anywhere in the line, unless the whole row was understood. */
function readRow(row: usize): bool {
  let time: f64 = 0;
  form = FORM_NUMBER;
  for (let cell = 0; cell < width; cell++) {
    if (cell == usedCells) {
      const rest = Cursor.at;
      if (Cursor.peek() == separator && skipLine() == width - cell) break;
      Cursor.at = rest;
    }
    if (cell > 0 && !Cursor.take(separator)) return false;
    const role = <i32>load<u8>(roles + cell);
    const isQuoted = Cursor.take(QUOTE);
    if (separator != SPACE) Cursor.take(SPACE);
    if (role >= FIRST_SLOT) {
      const value = readNumber(decimalMark == separator && !isQuoted ? -1 : decimalMark);
      if (role == FIRST_SLOT) time = value;
      else store<f64>(columns + ((<usize>(role - FIRST_SLOT) * capacity + row) << 3), value);
    } else if (role == IGNORED) {
      skipTo(isQuoted ? QUOTE : separator);
    } else if (role == SYMBOL) {
      if (memory.compare(Cursor.at, symbol, symbolBytes) != 0) return false;
      Cursor.at += symbolBytes;
    } else if (role == DATE_TIME) {
      form = max(form, FORM_CLOCK);
      time += readDate(isDayFirst);
      if (!hasClockCell && (Cursor.take(LETTER_T) || (separator != SPACE && Cursor.take(SPACE))))
        time += readZonedClock();
    } else {
      time += readZonedClock();
    }
    if (isQuoted && !Cursor.take(QUOTE)) return false;
  }
  store<f64>(columns + (row << 3), time);
  store<u8>(forms + row, form);
  const hasReturn = Cursor.take(CARRIAGE_RETURN);
  return (Cursor.take(LINE_FEED) || hasReturn) && !isNaN(time);
}

/**
 * Reads lines from `start` into rows from `firstRow` on, and returns where it stopped: `end`, or the start
 * of a line that is not plain or is over `longestLine` bytes. The text must end with a line end.
 */
export function readRows(start: usize, end: usize, firstRow: usize, longestLine: usize): usize {
  Cursor.at = start;
  for (rowCount = 0; start < end; rowCount++, start = Cursor.at)
    if (!readRow(firstRow + rowCount) || Cursor.at - start > longestLine) break;
  return start;
}

/** How many rows the last call of `readRows` read. */
export function rowsRead(): usize {
  return rowCount;
}
