import { formatInstant } from '@rangecast/notation';
import type { Runner, RunnerContext } from '@rangecast/runs';
import type { PendingRetraining, SchedulerState } from '@rangecast/runs/schedule';

export type Log = (message: string, fields?: object) => void;

/** What one pass of the scheduler works with. Its config and state were read when the pass began. */
export interface Shift extends RunnerContext {
  runner: Runner;
  state: SchedulerState;
  /** Aborts when the scheduler closes. */
  signal: AbortSignal;
  log: Log;
  save: () => Promise<void>;
  pause: (ms: number) => Promise<void>;
}

/** Puts a symbol up for retraining, unless it is already waiting. */
export function enqueue(
  { state, now }: Shift,
  cause: Pick<PendingRetraining, 'symbol' | 'trigger' | 'reason'>,
): void {
  if (state.pending.some(({ symbol }) => symbol === cause.symbol)) return;
  const time = formatInstant(now());
  state.pending.push({ ...cause, not_before: time, attempts: 0 });
  state.last_queued_at[cause.symbol] = time;
}
