// Reads plain rows into columns, and stops at the first row that is anything else.
//
//   columns  f64 [slot][capacity]   slot 0 is the time, and the numbers follow
//   forms    u8  [capacity]         how each row's time was written

import { readNumber } from './read-number';
import { readClock, readDate, readOffset } from './read-time';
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
}

/** Moves to the next `stop` byte or line end. */
function skipTo(stop: i32): void {
  for (let at = Cursor.at; ; at += 16) {
    const bytes = v128.load(at);
    const isLineEnd = v128.or(
      i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)),
      i8x16.eq(bytes, i8x16.splat(<i8>CARRIAGE_RETURN)),
    );
    const found = i8x16.bitmask(v128.or(isLineEnd, i8x16.eq(bytes, i8x16.splat(<i8>stop))));
    if (found == 0) continue;
    Cursor.at = at + ctz(found);
    return;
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
function readRow(row: usize, hasClockCell: bool): bool {
  let time: f64 = 0;
  form = FORM_NUMBER;
  for (let cell = 0; cell < width; cell++) {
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
  let hasClockCell = false;
  for (let cell = 0; cell < width; cell++) if (load<u8>(roles + cell) == CLOCK) hasClockCell = true;
  Cursor.at = start;
  for (rowCount = 0; start < end; rowCount++, start = Cursor.at)
    if (!readRow(firstRow + rowCount, hasClockCell) || Cursor.at - start > longestLine) break;
  return start;
}

/** How many rows the last call of `readRows` read. */
export function rowsRead(): usize {
  return rowCount;
}
