import type { TickBars } from './bars.ts';
import { LOOK_BACK_BARS } from './features.ts';

/** The bars whose look-back, and the `ahead` bars after them, lie within one session. */
export function usableBars({ time, session_starts }: TickBars, ahead: number): Uint32Array {
  const rows = new Uint32Array(time.length);
  let count = 0;
  session_starts.forEach((start, session) => {
    const end = session_starts[session + 1] ?? time.length;
    for (let bar = start + LOOK_BACK_BARS; bar + ahead < end; bar++) rows[count++] = bar;
  });
  return rows.slice(0, count);
}

/** What buying (1) or selling (-1) at a bar's close gains `ahead` bars later, having paid the spread. */
export function gainAfterSpread(
  { bid, ask }: TickBars,
  bar: number,
  ahead: number,
  direction: number,
): number {
  return direction > 0 ? bid.price[bar + ahead] - ask.price[bar] : bid.price[bar] - ask.price[bar + ahead];
}

/** 1 where the later bid is above this ask, -1 where the later ask is below this bid, and otherwise 0. */
export function crossingLabels(bars: TickBars, rows: Uint32Array, ahead: number): Int32Array {
  const labels = new Int32Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    if (gainAfterSpread(bars, rows[row], ahead, 1) > 0) labels[row] = 1;
    else if (gainAfterSpread(bars, rows[row], ahead, -1) > 0) labels[row] = -1;
  }
  return labels;
}
