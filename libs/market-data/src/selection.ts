import { FIVE_MINUTES_MS, intervalMs } from '@rangecast/notation';
import { ceilTo, DAY_MS, floorTo, type Span } from './calendar.ts';
import { type CandleRequest, spanOf, USUAL_DAYS } from './request.ts';
import { type Candles, compact, firstAtOrAfter, viewRows } from './series.ts';

/** Which candles a request wants. */
export class Selection {
  readonly intervalMs: number;
  readonly count: number;
  /** Whether neither a start nor a count limits it. */
  readonly isOpenEnded: boolean;
  /** The open times that would satisfy it if there were no gaps. */
  readonly span: Span;
  private readonly from: number;
  private readonly to: number;
  private readonly before: number;

  constructor(
    request: CandleRequest,
    lengthMs = request.interval ? intervalMs(request.interval) : FIVE_MINUTES_MS,
  ) {
    this.intervalMs = lengthMs;
    [this.from, this.to] = spanOf(request);
    [this.count, this.before] = [request.count ?? Infinity, request.before ?? 0];
    const end = floorTo(this.to, lengthMs);
    const start = Math.max(ceilTo(this.from, lengthMs) - this.before * lengthMs, end - this.count * lengthMs);
    this.isOpenEnded = start === -Infinity;
    this.span = [
      Math.max(0, this.isOpenEnded ? floorTo(end - USUAL_DAYS.candles * DAY_MS, lengthMs) : start),
      end,
    ];
  }

  private rowsOf({ time }: Candles): [start: number, end: number] {
    const end = firstAtOrAfter(time, this.to - this.intervalMs + 1);
    return [Math.max(Math.min(firstAtOrAfter(time, this.from), end) - this.before, end - this.count), end];
  }

  /** How many more candles, earlier than these, it would take. */
  shortfall(candles: Candles): number {
    const [start, end] = this.rowsOf(candles);
    return this.from === -Infinity
      ? this.isOpenEnded
        ? 0
        : Math.max(0, this.count - end)
      : Math.max(0, -start);
  }

  take(candles: Candles): Candles {
    const [start, end] = this.rowsOf(candles);
    return compact(viewRows(candles, Math.max(0, start), end));
  }
}
