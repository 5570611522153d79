import * as z from 'zod';

const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

export const FIVE_MINUTES_MS = 5 * UNIT_MS.m;

export const intervalSchema = z
  .string()
  .regex(/^[1-9]\d{0,3}[smhd]$/, 'expected a length such as 5m, 1h or 1d');

export function intervalMs(interval: string): number {
  return parseInt(interval) * UNIT_MS[interval.at(-1) as keyof typeof UNIT_MS];
}

/** The inverse of `intervalMs`: 5400000 is `90m`. */
export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNIT_MS).find(([, size]) => ms % size === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

export function formatInstant(ms: number): string {
  return new Date(ms).toISOString();
}

const isoTime = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

/** An ISO 8601 date or time, in UTC unless it has an offset. Parsing normalises it, so `Date.parse` is then exact. */
export const instantSchema = z
  .string()
  .overwrite((text) => {
    const iso = text.replace(' ', 'T').replace(/(T\d\d:\d\d)(?=[Z+-]|$)/, '$1:00');
    if (!isoTime.safeParse(iso).success) return text;
    return formatInstant(Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso));
  })
  .refine(
    (text) => isoTime.safeParse(text).success,
    'expected a time such as 2025-01-31 or 2025-01-31T14:30:00Z',
  );
