import { setTimeout } from 'node:timers/promises';
import { asRangecastError } from '@rangecast/errors';
import type { Lock } from '@rangecast/registry/files';
import type { Runner } from '@rangecast/runs';
import { loadConfig } from '@rangecast/runs/config';
import { lockScheduler, readSchedulerState, writeSchedulerState } from '@rangecast/runs/schedule';
import { retrainPending } from './retrain.ts';
import type { Log, Shift } from './shift.ts';
import { followTimetable, nextRunAfter } from './timetable.ts';
import { watchModels } from './watch.ts';

export interface SchedulerOptions {
  /** Its clock is the scheduler's too. */
  runner: Runner;
  log?: Log;
  /** Waits on the runner's clock, and rejects when the signal aborts. */
  sleep?: (ms: number, signal: AbortSignal) => Promise<void>;
}

export interface Scheduler {
  /**
   * Starts nothing more, and resolves once the retraining in hand has ended. Call it just before the
   * runner's `close`, which decides how long that may take, and await both. What is cut short stays due.
   */
  close(): Promise<void>;
}

/** The longest sleep, which bounds how late a changed config or a jump of the clock is noticed. */
const LOOK_EVERY_MS = 15_000;
const STANDBY_MS = 2000;
const AFTER_FAILURE_MS = 60_000;

/**
 * Retrains on the timetable and when a model degrades. Of several schedulers on one home folder, one works
 * and the others stand by. Throws at once if the timetable is invalid.
 */
export function startScheduler({
  runner,
  log = () => undefined,
  sleep = (ms, signal) => setTimeout(ms, undefined, { signal }),
}: SchedulerOptions): Scheduler {
  const { home, now } = runner.context;
  nextRunAfter(runner.context.config.scheduler, now());
  const closing = new AbortController();
  const { signal } = closing;
  const pause = (ms: number): Promise<void> => sleep(ms, signal);

  /** Does what is due, and gives the time to sleep. */
  async function pass(lock: Lock, startedAt: number): Promise<number> {
    const state = readSchedulerState(home);
    const save = async (): Promise<void> => {
      lock.assertHeld();
      await writeSchedulerState(home, state);
    };
    const shift: Shift = {
      ...runner.context,
      config: loadConfig(home),
      runner,
      state,
      signal,
      log,
      save,
      pause,
    };
    await followTimetable(shift, startedAt);
    // Retraining comes first, so that models that are about to be replaced are not scored.
    await retrainPending(shift);
    await watchModels(shift);
    await retrainPending(shift);
    return Math.max(0, Math.min(LOOK_EVERY_MS, Date.parse(state.next_run_at!) - now()));
  }

  async function takeCharge(): Promise<void> {
    let lock = await lockScheduler(home);
    if (!lock) log('Another scheduler is running on this home folder, so this one stands by.');
    while (!lock) lock = await pause(STANDBY_MS).then(() => lockScheduler(home));
    try {
      for (const startedAt = now(); ; lock.assertHeld()) await pause(await pass(lock, startedAt));
    } finally {
      lock.release();
    }
  }

  async function keepGoing(): Promise<void> {
    while (!signal.aborted)
      await takeCharge().catch(async (thrown) => {
        if (signal.aborted) return;
        const error = asRangecastError(thrown);
        log(`The scheduler will try again in a minute. ${error.message}`, { error });
        await pause(AFTER_FAILURE_MS).catch(() => undefined);
      });
  }

  const ended = keepGoing();
  return {
    close() {
      closing.abort();
      return ended;
    },
  };
}
