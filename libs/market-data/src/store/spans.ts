import type { Span } from '../calendar.ts';
import { findGaps } from '../gaps.ts';

/** The same times as the fewest spans, in order. */
export function union(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const [from, to] of spans.filter(([from, to]) => from < to).sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  return merged;
}

/** The parts of a span that lie outside `known`, which is in order. */
export function outside(known: Span[], [from, to]: Span): Span[] {
  const parts: Span[] = [];
  for (const [start, end] of [...known, [Infinity, Infinity]]) {
    if (from < Math.min(start, to)) parts.push([from, Math.min(start, to)]);
    from = Math.max(from, end);
  }
  return parts;
}

/** The unbroken stretches that some candles cover. */
export function stretchesOf(time: Float64Array, intervalMs: number): Span[] {
  if (time.length === 0) return [];
  const gaps = findGaps(time, intervalMs);
  const ends = [...gaps.map(({ from }) => from), time[time.length - 1] + intervalMs];
  return [time[0], ...gaps.map(({ to }) => to)].map((from, index) => [from, ends[index]]);
}
