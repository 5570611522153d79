import { allocate } from '../arena';
import { Ints } from '../boost/arrays';
import { Draws } from '../draws';

/** The binned rows, and the sample of them that the current tree grows on. */
export class Sample {
  /** [feature][row], one byte each. */
  static bins: usize;
  /** [feature][256], f32: each bin's exclusive upper bound. */
  static cuts: usize;
  static rows: i32;
  static features: i32;
  static classes: i32;
  /** For each row, an i32: how often it was drawn, above a low byte that holds its class. */
  static marks: usize;

  @inline static column(feature: i32): usize {
    return Sample.bins + <usize>feature * <usize>Sample.rows;
  }
}

/** Counts of rows as one i64, so that one addition updates both: distinct rows above, draws below. */
export class Tally {
  @inline static get(tallies: usize, code: i32): i64 {
    return load<i64>(tallies + (code << 3));
  }

  @inline static addRow(tallies: usize, mark: i32): void {
    const at = tallies + ((mark & 255) << 3);
    store<i64>(at, load<i64>(at) + (((<i64>1) << 32) | (<i64>((<u32>mark) >> 8))));
  }

  @inline static draws(tally: i64): i32 {
    return <i32>tally;
  }

  @inline static rows(tally: i64): i32 {
    return <i32>(tally >> 32);
  }
}

export function setSample(
  bins: usize,
  cuts: usize,
  codes: usize,
  rows: i32,
  features: i32,
  classes: i32,
): void {
  Sample.bins = bins;
  Sample.cuts = cuts;
  Sample.rows = rows;
  Sample.features = features;
  Sample.classes = classes;
  Sample.marks = allocate(rows << 2);
  for (let row = 0; row < rows; row++) Ints.set(Sample.marks, row, load<u8>(codes + row));
}

/** Draws as many rows as there are, with replacement, or takes each once. Lists and counts the distinct ones. */
export function drawSample(seed: u64, isBootstrap: bool, list: usize): i32 {
  const marks = Sample.marks;
  const rows = Sample.rows;
  for (let row = 0; row < rows; row++) Ints.set(marks, row, Ints.get(marks, row) & 255);
  for (let draw = 0; draw < rows; draw++) {
    const row = isBootstrap ? Draws.below(Draws.nth(seed, draw), rows) : draw;
    Ints.set(marks, row, Ints.get(marks, row) + 256);
  }
  let count = 0;
  for (let row = 0; row < rows; row++) {
    Ints.set(list, count, row);
    count += <i32>(Ints.get(marks, row) > 255);
  }
  return count;
}

/** Writes a tally for each class. */
export function tallyRows(list: usize, count: i32, tallies: usize): void {
  const marks = Sample.marks;
  for (let code = 0; code < Sample.classes; code++) store<i64>(tallies + (code << 3), 0);
  for (let index = 0; index < count; index++) Tally.addRow(tallies, Ints.get(marks, Ints.get(list, index)));
}
