export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** Times from `from` up to, but not including, `to`. */
export type Span = [from: number, to: number];

export const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;
export const ceilTo = (time: number, step: number): number => Math.ceil(time / step) * step;

export const dayOf = (time: number): Span => [floorTo(time, DAY_MS), floorTo(time, DAY_MS) + DAY_MS];

export function monthOf(time: number): Span {
  const [year, month] = [new Date(time).getUTCFullYear(), new Date(time).getUTCMonth()];
  return [Date.UTC(year, month), Date.UTC(year, month + 1)];
}
