// What can only be judged across rows: their order, repeats, missing volumes and quotes carried forward.

import { formatInstant } from '@rangecast/notation';
import { fieldsOf, type Kind, pickRows, type Ticks, VOLUMES } from '../series.ts';
import { type Batch, invalidData, type Reading, type Rows } from './reading.ts';
import { NOISE, withoutRows } from './validate.ts';

/** A volume column with no values is no column. One with some values must have them all. */
function settleVolumes(rows: Rows, kind: Kind, reading: Reading): Rows {
  for (const name of VOLUMES[kind]) {
    const volume = rows[name];
    if (!volume?.includes(NaN)) continue;
    const missing = [];
    for (let row = 0; row < volume.length; row++) if (Number.isNaN(volume[row])) missing.push(row);
    if (missing.length === volume.length) rows[name] = null;
    else {
      for (const row of missing) reading.report('unreadable', rows.place[row], `${name} has no value`);
      rows = withoutRows(rows, missing);
    }
  }
  return rows;
}

/** Oldest first. Rows with one time keep their order, which a newest-first file has backward. */
function inOrder(rows: Rows, reading: Reading): Rows {
  const { time, place } = rows;
  let [rises, falls] = [0, 0];
  for (let row = 1; row < time.length; row++) {
    if (time[row] > time[row - 1]) rises++;
    else if (time[row] < time[row - 1]) falls++;
  }
  if (falls === 0) return rows;
  const direction = falls > rises ? -1 : 1;
  for (let row = 1; row < time.length; row++) {
    const isSameInput = Math.abs(place[row] - place[row - 1]) < 2 ** 31;
    if (isSameInput && direction * (time[row] - time[row - 1]) < 0) reading.report('unordered', place[row]);
  }
  // Array's sort, unlike a typed array's, takes linear time over rows that are mostly in order.
  const order = Array.from(time, (_, row) => (direction > 0 ? row : time.length - 1 - row));
  order.sort((one, other) => time[one] - time[other]);
  for (const name of Object.keys(rows)) rows[name] &&= pickRows({ time: rows[name] }, order).time;
  return rows;
}

function dropRepeats(rows: Rows, kind: Kind, reading: Reading): Rows {
  const { time, place } = rows;
  const columns = fieldsOf(kind).flatMap((name) => rows[name] ?? []);
  const areEqual = (one: number, other: number): boolean =>
    columns.every((column) => Object.is(column[one], column[other]));
  const dropped: number[] = [];

  const keepOneCandle = (start: number, end: number): void => {
    const sign = reading.options.duplicates === 'last' ? -1 : 1;
    let kept = start;
    for (let row = start; row < end; row++) if (sign * place[row] < sign * place[kept]) kept = row;
    for (let row = start; row < end; row++) {
      if (row === kept) continue;
      const detail = `${formatInstant(time[row])} is also at ${reading.where(place[kept])}`;
      if (areEqual(row, kept)) reading.report('repeated', place[row], detail);
      else reading.report('conflicting', place[row], `${detail}, with other values`);
      dropped.push(row);
    }
  };

  // A quote can return within one instant. It is a repeat only if it comes twice running, or again from elsewhere.
  const keepNewTicks = (start: number, end: number): void => {
    const keyOf = (row: number): string => columns.map((column) => column[row]).join();
    let elsewhere: Set<string> | undefined;
    for (let row = start + 1, stretch = start; row < end; row++) {
      if (Math.abs(place[row] - place[row - 1]) > 1)
        for (elsewhere ??= new Set(); stretch < row; stretch++) elsewhere.add(keyOf(stretch));
      if (!areEqual(row, row - 1) && !elsewhere?.has(keyOf(row))) continue;
      reading.report('repeated', place[row]);
      dropped.push(row);
    }
  };

  for (let start = 0, end = 1; start < time.length; start = end++) {
    while (end < time.length && time[end] === time[start]) end++;
    if (end - start > 1) (kind === 'candles' ? keepOneCandle : keepNewTicks)(start, end);
  }
  return withoutRows(rows, dropped);
}

function settleQuotes(rows: Rows, reading: Reading, previous?: Rows): Rows {
  const { bid, ask } = rows as unknown as Ticks;
  let [lastBid, lastAsk, crossed] = [previous?.bid?.at(-1) ?? NaN, previous?.ask?.at(-1) ?? NaN, 0];
  const dropped = [];
  for (let row = 0; row < bid.length; row++) {
    const isOneSided = Number.isNaN(bid[row] + ask[row]);
    lastBid = bid[row] ||= lastBid;
    lastAsk = ask[row] ||= lastAsk;
    if (lastBid <= lastAsk * NOISE) {
      if (isOneSided) reading.report('one_sided', rows.place[row]);
      continue;
    }
    dropped.push(row);
    if (lastBid > lastAsk) crossed++;
    reading.report(
      lastBid > lastAsk ? 'crossed' : 'empty',
      rows.place[row],
      `bid ${lastBid}, ask ${lastAsk}`,
    );
  }
  if (crossed * 2 > bid.length)
    throw invalidData(
      `${reading.where(rows.place[dropped[0]])}: the bid is above the ask, as in most rows. Check whether the two columns are swapped.`,
    );
  return withoutRows(rows, dropped);
}

/** Makes a clean series of valid rows, which it may change. `previous` is the part of a stream before them. */
export function tidy({ kind, rows: valid }: Batch, reading: Reading, previous?: Rows): Rows {
  const rows = dropRepeats(inOrder(settleVolumes(valid, kind, reading), reading), kind, reading);
  return kind === 'ticks' ? settleQuotes(rows, reading, previous) : rows;
}

export function withoutPlaces<Series>(rows: Rows): Series {
  return Object.fromEntries(Object.entries(rows).filter(([name]) => name !== 'place')) as Series;
}
