import { DAY_MS } from '../../calendar.ts';
import { type DecimalMark, parseNumber } from '../cells/numbers.ts';
import { isTimeOfDay, roughTime } from '../cells/times.ts';
import { isMostly, type Layout, type Sample } from './layout.ts';

/** Of the candidates that hold times, the one with most detail. A column of dates takes one of clocks with it. */
export function findTime(
  sample: Sample,
  candidates: number[],
  mark: DecimalMark,
): Pick<Layout, 'time' | 'clock'> | undefined {
  let best: { time: number; detail: number; isDate: boolean } | undefined;
  for (const time of new Set(candidates)) {
    const times = sample.map((row) => roughTime(row[time], mark)).filter((value) => !Number.isNaN(value));
    const detail = new Set(times).size;
    const isClock = isMostly(sample, (row) => isTimeOfDay(row[time]));
    if (!isClock && detail > (best?.detail ?? 0))
      best = { time, detail, isDate: times.every((value) => value % DAY_MS === 0) };
  }
  if (!best?.isDate) return best && { time: best.time };
  return {
    time: best.time,
    clock: candidates.find((column) => isMostly(sample, (row) => isTimeOfDay(row[column]))),
  };
}

/** A time that no price, volume or row number could be mistaken for. */
function isPlainlyTime(cell: unknown, mark: DecimalMark, isFirstColumn: boolean): boolean {
  const number = parseNumber(cell, mark);
  return (
    !Number.isNaN(roughTime(cell, mark)) && (number === undefined || number >= (isFirstColumn ? 1e7 : 1e12))
  );
}

export function plainlyTimes(sample: Sample, mark: DecimalMark): number[] {
  return [...(sample[0] ?? []).keys()].filter((column) =>
    isMostly(sample, (row) => isPlainlyTime(row[column], mark, column === 0)),
  );
}
