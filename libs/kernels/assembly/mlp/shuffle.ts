import { Draws } from '../draws';

/** Fisher-Yates on i32 row numbers. Done here because an epoch of a small network is shorter than a shuffle in JavaScript. */
export function shuffleRows(rows: usize, count: i32, seed: u32): void {
  for (let last = count - 1; last > 0; last--) {
    const other = rows + (Draws.below(Draws.nth(seed, last), last + 1) << 2);
    const row = load<i32>(other);
    store<i32>(other, load<i32>(rows + (last << 2)));
    store<i32>(rows + (last << 2), row);
  }
}
