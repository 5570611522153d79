import type { Kind } from '../../series.ts';
import { type DecimalMark, parseNumber } from '../cells/numbers.ts';
import { isTimeOfDay, roughTime, textOf, timeCellOf } from '../cells/times.ts';
import { isMostly, type Layout, type Sample } from './layout.ts';
import { findTime, plainlyTimes } from './time-column.ts';

function layoutAround(time: number, sample: Sample, mark: DecimalMark): Layout | undefined {
  const hasClock = isMostly(
    sample,
    (row) => isTimeOfDay(row[time + 1]) && /:|^0\d{5}$/.test(textOf(row[time + 1])),
  );
  const found = findTime(sample, hasClock ? [time, time + 1] : [time], mark);
  if (!found) return undefined;
  const columns = [...sample[0].keys()];
  const numbers = sample.map((row) => row.map((cell) => parseNumber(cell, mark) ?? NaN));
  const numeric = columns.filter(
    (column) => column !== found.clock && numbers.some((row) => !Number.isNaN(row[column])),
  );
  const symbol = columns.find(
    (column) => column < time && isMostly(sample, (row) => /^[a-z]/i.test(textOf(row[column]))),
  );
  const areNear = (prices: number[], ratio: number): boolean =>
    isMostly(numbers, (row) =>
      prices.every((one) => prices.every((other) => row[one] <= ratio * row[other])),
    );
  const layout = (kind: Kind, values: number[]): Layout => ({ kind, ...found, values, symbol, isUtc: false });
  const quotes = (one: number, other: number, ...sizes: number[]): Layout =>
    isMostly(numbers, (row) => row[one] > row[other])
      ? layout('ticks', [other, one, ...sizes.reverse()])
      : layout('ticks', [one, other, ...sizes]);

  const after = numeric.filter((column) => column > time);
  const [a, b, c, d, e = -1] = after;
  // Volumes can resemble prices, so the pace counts too: candles come whole seconds apart.
  const times = sample.map((row) => roughTime(timeCellOf(row, found), mark));
  const isPaced =
    times.length < 3 || isMostly(times.slice(1), (next, row) => (next - times[row]) % 1000 === 0);
  if (after.length >= 4 && isPaced && areNear([a, b, c, d], after.length > 4 ? 3 : 1.1))
    return layout('candles', [a, b, c, d, e]);
  if (after.length >= 2 && after.length <= 4 && areNear([a, b], 1.1))
    return after.length === 4 ? quotes(a, b, c, d) : quotes(a, b, -1, -1);
  // Order-book exports put each price beside its size, and the time last.
  const [bid, bidSize, ask, askSize] = numeric.filter((column) => column < time).slice(-4);
  const isBook =
    askSize !== undefined &&
    after.length <= 1 &&
    areNear([bid, ask], 1.1) &&
    !areNear([bid, bidSize, askSize], 1.1);
  return isBook ? quotes(bid, ask, bidSize, askSize) : undefined;
}

/** Without a header: a time, then open, high, low, close and volume, or two quotes and their volumes. */
export function layoutByShape(sample: Sample, mark: DecimalMark): Layout | undefined {
  // A serial number can look like a time, so the next such column is tried too.
  const [first, second] = plainlyTimes(sample, mark);
  if (first === undefined) return undefined;
  return (
    layoutAround(first, sample, mark) ?? (second > first + 4 ? layoutAround(second, sample, mark) : undefined)
  );
}
