const MINUTE_MS = 60_000;

export const percent = (share: number, digits = 2): string => `${(100 * share).toFixed(digits)}%`;

export const signedPercent = (share: number | null, digits = 2): string =>
  share === null ? '–' : `${share < 0 ? '−' : '+'}${percent(Math.abs(share), digits)}`;

export const count = (value: number): string => value.toLocaleString('en-US');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Five significant digits at the level of `reference`, six for rates such as 1.08425, and at least two decimals. */
export const decimalsFor = (reference: number): number =>
  Math.min(12, Math.max(2, 4 - Math.floor(Math.log10(reference))) + Number(reference >= 1 && reference < 10));

export function price(value: number, reference = value): string {
  const digits = decimalsFor(reference);
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export const priceRange = ([lower, upper]: readonly number[], reference: number): string =>
  `${price(lower, reference)} – ${price(upper, reference)}`;

const DAY = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  timeZone: 'UTC',
});

export const clockTime = (time: string): string => `${time.slice(11, 16)} UTC`;
export const dateTime = (time: string): string => `${DAY.format(new Date(time))}, ${clockTime(time)}`;

const RELATIVE = new Intl.RelativeTimeFormat('en');

/** `3 minutes ago`, or `in 2 days`. */
export function relative(time: string, now = Date.now()): string {
  const minutes = (Date.parse(time) - now) / MINUTE_MS;
  if (Math.abs(minutes) < 1) return 'just now';
  if (Math.abs(minutes) < 120) return RELATIVE.format(Math.trunc(minutes), 'minute');
  if (Math.abs(minutes) < 2880) return RELATIVE.format(Math.trunc(minutes / 60), 'hour');
  return RELATIVE.format(Math.trunc(minutes / 1440), 'day');
}
