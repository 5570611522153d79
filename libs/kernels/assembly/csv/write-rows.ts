//   cells    f64 [column][row]    a text cell holds the number of its string
//   formats  u8  [column]
//   bounds   u32 [string + 1]     where each string starts in `strings`

import { Cursor, LINE_FEED } from './text';
import { writeNumber, writeTime } from './write-cells';

// Mirrored in src/csv/index.ts, where 0 is a double.
const SINGLE = 1;
const TIME = 2;
const TEXT = 3;

const COMMA = 44;

/** Writes CSV lines at `out` and returns their length in bytes. NaN becomes an empty cell. */
export function writeRows(
  cells: usize,
  formats: usize,
  columns: usize,
  rows: usize,
  strings: usize,
  bounds: usize,
  out: usize,
): usize {
  Cursor.at = out;
  for (let row: usize = 0; row < rows; row++) {
    for (let column: usize = 0; column < columns; column++) {
      if (column > 0) Cursor.put(COMMA);
      const value = load<f64>(cells + ((column * rows + row) << 3));
      const format = <i32>load<u8>(formats + column);
      if (isNaN(value)) continue;
      if (format == TIME) writeTime(value);
      else if (format != TEXT) writeNumber(value, format == SINGLE);
      else {
        const bound = bounds + ((<usize>value) << 2);
        const length = load<u32>(bound, 4) - load<u32>(bound);
        memory.copy(Cursor.at, strings + load<u32>(bound), length);
        Cursor.at += length;
      }
    }
    Cursor.put(LINE_FEED);
  }
  return Cursor.at - out;
}
