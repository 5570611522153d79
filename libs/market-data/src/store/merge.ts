import { concatenate, pickRows, type Series } from '../series.ts';

export interface Merged<S> {
  rows: S;
  /** How many rows have a time that was not held. */
  added: number;
  /** The times at which the two have different values. */
  conflicts: number[];
}

/** Another export of one price can differ in its last digits, and a .bi5 volume has only seven. */
const areAlike = (one: number, other: number, tolerance: number): boolean =>
  Math.abs(one - other) <= tolerance * Math.abs(one);

/**
 * Merges by time. Rows that share a time count as one thing, and `winner` says whose to keep when they differ.
 * A row also contradicts the other series if it falls between two of its rows that are at most `stepMs` apart.
 */
export function merge<S extends Series>(
  held: S,
  incoming: S,
  stepMs: number,
  winner: 'held' | 'incoming' = 'held',
): Merged<S> {
  const [heldRows, rows] = [held.time.length, incoming.time.length];
  if (heldRows === 0) return { rows: incoming, added: rows, conflicts: [] };
  if (rows === 0) return { rows: held, added: 0, conflicts: [] };
  const both = concatenate([held, incoming]);
  if (held.time[heldRows - 1] < incoming.time[0]) return { rows: both, added: rows, conflicts: [] };

  const { time } = both;
  const columns = Object.entries(both).flatMap(([name, column]) =>
    column && name !== 'time' ? { column, tolerance: name.endsWith('_volume') ? 1e-6 : 1e-12 } : [],
  );
  const leavesNoRoom = (other: S, next: number): boolean => other.time[next] - other.time[next - 1] <= stepMs;
  const picked: number[] = [];
  const conflicts: number[] = [];
  let added = 0;
  for (let [a, b] = [0, heldRows]; a < heldRows || b < time.length;) {
    const instant = Math.min(a < heldRows ? time[a] : Infinity, b < time.length ? time[b] : Infinity);
    const [firstA, firstB] = [a, b];
    while (a < heldRows && time[a] === instant) a++;
    while (b < time.length && time[b] === instant) b++;
    let isSame = a - firstA === b - firstB;
    for (let row = 0; isSame && row < a - firstA; row++)
      isSame = columns.every(({ column, tolerance }) =>
        areAlike(column[firstA + row], column[firstB + row], tolerance),
      );
    const [isHeld, isIncoming] = [a > firstA, b > firstB];
    const isConflict = isHeld
      ? isIncoming
        ? !isSame
        : winner === 'incoming' && leavesNoRoom(incoming, b - heldRows)
      : leavesNoRoom(held, a);
    if (isConflict) conflicts.push(instant);
    const takesIncoming = isConflict ? winner === 'incoming' : !isHeld;
    if (takesIncoming && !isHeld) added += b - firstB;
    const [start, end] = takesIncoming ? [firstB, b] : [firstA, a];
    for (let row = start; row < end; row++) picked.push(row);
  }
  return { rows: pickRows(both, picked), added, conflicts };
}
