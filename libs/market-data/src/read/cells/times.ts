import { TimeForm } from '@rangecast/kernels/csv';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../calendar.ts';
import { type DecimalMark, parseNumber } from './numbers.ts';

export type DateOrder = 'dmy' | 'mdy';

export interface Time {
  value: number;
  form: (typeof TimeForm)[keyof typeof TimeForm];
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const LONGEST_TIME = 64;
/** Eight digits are left to be a date. */
const BARE_NUMBER = /^(?!\d{8}$)\d+(\.\d+)?$/;

/** What programs send, and `Date` reads several times faster. */
const PLAIN_ISO = /^2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3})?Z$/;

const DATES = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)/,
  /^(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.](?<year>\d{4})/,
  /^(?<first>\d\d?)[/.](?<second>\d\d?)[/.](?<year>\d\d)/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)/,
  /^(?:[a-z]{3,9},? )?(?<day>\d\d?)[ -](?<name>[a-z]{3,9})[ ,.-]+(?<year>\d{4}|\d\d)/i,
  /^(?:[a-z]{3,9},? )?(?<name>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})/i,
];
const ZONE = String.raw`(?: ?(Z|UTC|GMT)? ?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?)$`;
const CLOCKS = [
  String.raw`(\d\d?):(\d\d)(?::(\d\d)(?:[.,:](\d+))?)?(?: ?([AP])M)?`,
  String.raw`(\d\d)(\d\d)(?:(\d\d)\.?(\d{3})?)?()`,
  String.raw`(\d\d?)()()()[ -]?([AP])M`,
].map((clock) => new RegExp(`^[T ,_]+${clock}${ZONE}`, 'i'));

function midnightOf(year: number, month: number, day: number): number {
  const midnight = Date.UTC(year, month - 1, day);
  const isReal = year >= 1900 && month >= 1 && month <= 12 && day >= 1 && midnight < Date.UTC(year, month);
  return isReal ? midnight : NaN;
}

function addClock(midnight: number, text: string): Time | undefined {
  if (Number.isNaN(midnight)) return undefined;
  if (text === '') return { value: midnight, form: TimeForm.clock };
  const match = CLOCKS.reduce<RegExpExecArray | null>((found, clock) => found ?? clock.exec(text), null);
  if (!match) return undefined;
  const [, hours, minutes, seconds = 0, fraction = '', half, zone, sign, zoneHours = 0, zoneMinutes = 0] =
    match;
  if (+hours > (half ? 12 : 23) || +minutes > 59 || +seconds > 59 || +zoneHours > 23) return undefined;
  const hour = half ? (+hours % 12) + (/p/i.test(half) ? 12 : 0) : +hours;
  const clock =
    hour * HOUR_MS + +minutes * MINUTE_MS + +seconds * 1000 + +fraction.padEnd(3, '0').slice(0, 3);
  const offset = (sign === '-' ? -1 : 1) * (+zoneHours * HOUR_MS + +zoneMinutes * MINUTE_MS);
  return { value: midnight + clock - offset, form: zone || sign ? TimeForm.instant : TimeForm.clock };
}

function parseText(text: string, order: DateOrder): Time | undefined {
  if (text.length > LONGEST_TIME) return undefined;
  for (const pattern of DATES) {
    const match = pattern.exec(text);
    if (!match) continue;
    const { year, first, second, name, ...rest } = match.groups!;
    const { day = order === 'dmy' ? first : second, month = order === 'dmy' ? second : first } = rest;
    const fullYear = year.length === 4 ? +year : +year + (+year < 70 ? 2000 : 1900);
    const monthNumber = name ? MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1 : +month;
    return addClock(midnightOf(fullYear, monthNumber, +day), text.slice(match[0].length));
  }
  return undefined;
}

/** A date, with or without its time of day, or a bare number, which `timeOfNumber` then interprets. */
export function parseTime(cell: unknown, order: DateOrder, mark?: DecimalMark): Time | undefined {
  if (cell instanceof Date) return { value: cell.getTime(), form: TimeForm.instant };
  if (typeof cell === 'string' && PLAIN_ISO.test(cell)) {
    const date = new Date(cell);
    // 30 February and 24:00 roll over into another day.
    if (date.getUTCDate() === Number(cell.slice(8, 10)))
      return { value: date.getTime(), form: TimeForm.instant };
  }
  const text =
    typeof cell === 'string' && !BARE_NUMBER.test(cell)
      ? parseText(cell.normalize('NFKC').trim(), order)
      : undefined;
  if (text) return text;
  const value = parseNumber(cell, mark) ?? NaN;
  return Number.isNaN(value) ? undefined : { value, form: TimeForm.number };
}

/** Spreadsheets count days from 1899-12-30. */
const SERIAL_OF_EPOCH = 25_569;

/** Epoch s, ms, µs or ns, told apart by size, as epoch ms. NaN for any other number. */
export function instantOfNumber(value: number): number {
  // 202501311430 is a date and a time, not a day in 1976.
  if (value >= 2.2e11 ? value < 1e13 : value >= 1e11 && value < 1.9e11) return Math.floor(value);
  // Rounding to µs first undoes the error of a double, which could otherwise cost a whole ms.
  if (value >= 1e14 && value < 1e16) return Math.floor(value / 1000);
  if (value >= 1e17 && value < 1e19) return Math.floor(Math.round(value / 1000) / 1000);
  if (value >= 1e8 && value < 1e10) return Math.floor(Math.round(value * 1e6) / 1000);
  return NaN;
}

/** A spreadsheet's serial date, or digits such as 20250131 or 202501311430. NaN for any other number. */
export function clockOfNumber(value: number, resolutionMs = 1): number {
  if (value >= SERIAL_OF_EPOCH && value < 80_000)
    return Math.round(((value - SERIAL_OF_EPOCH) * DAY_MS) / resolutionMs) * resolutionMs;
  if (value < 19_000_101) return NaN;
  return parseText(String(value).replace(/^\d{8}(?=\d)/, '$& '), 'dmy')?.value ?? NaN;
}

/** The cell's time with no zone applied, or NaN: enough to judge what a column holds. */
export function roughTime(cell: unknown, mark: DecimalMark): number {
  const time = parseTime(cell, 'dmy', mark) ?? parseTime(cell, 'mdy', mark);
  if (time?.form !== TimeForm.number) return time?.value ?? NaN;
  return instantOfNumber(time.value) || clockOfNumber(time.value);
}

export const isTimeOfDay = (cell: unknown): boolean =>
  typeof cell === 'string' && addClock(0, ` ${cell.trim()}`) !== undefined;

/** A caller's cell can be any value, and not every value can be made a string. */
export function textOf(cell: unknown): string {
  if (cell instanceof Date) return cell.toJSON()?.replace('T00:00:00.000Z', '') ?? '';
  return typeof cell === 'string' || typeof cell === 'number' ? String(cell).trim() : '';
}

/** A row's time, joined to its time of day where that has a column of its own. */
export function timeCellOf(
  cells: ArrayLike<unknown>,
  { time, clock }: { time: number; clock?: number },
): unknown {
  return clock === undefined ? cells[time] : `${textOf(cells[time])} ${textOf(cells[clock])}`;
}
