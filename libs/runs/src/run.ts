import { setMaxListeners } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { asRangecastError, type ErrorCode, RangecastError } from '@rangecast/errors';
import { acquireLock, type Lock, replaceFile } from '@rangecast/registry/files';
import {
  locksFolder,
  newRunId,
  RECORD_FORMAT,
  runFile,
  type RunKind,
  type RunRecord,
  type RunStatus,
} from './records/record.ts';
import { pruneRuns } from './records/retention.ts';

export interface RunControl {
  id: string;
  /** Aborts on cancellation from any process, and at the timeout. Its reason is a `RangecastError`. */
  signal: AbortSignal;
  /** Reports the share done, from 0 to 1. It is cheap. */
  progress: (fraction: number, detail?: string) => void;
}

export interface StartedRun<Result> {
  id: string;
  /** Settles once the record is final and any lock is free. A caller may ignore it. */
  done: Promise<Result>;
}

export interface RunPlan<Result> {
  home: string;
  kind: RunKind;
  request: unknown;
  trigger: string;
  detail?: string;
  now: () => number;
  signal: AbortSignal;
  timeoutMinutes: number;
  keep: number;
  onProgress?: (fraction: number, detail?: string) => void;
  work: (control: RunControl) => Promise<Result>;
  /** The JSON to keep of the result. */
  stored: (result: Result) => unknown;
  /** Lets a result that reports failures mark the run as failed. */
  failureIn?: (result: Result) => RangecastError | undefined;
  /** Runs before the final record is written. */
  onEnd?: (record: RunRecord) => Promise<void>;
  /** Freed just before the final record is written, so that whoever reads that record can start the next run. */
  lock?: Lock;
}

const TICK_MS = 100;
const STATUS_OF: Partial<Record<ErrorCode, RunStatus>> = { cancelled: 'cancelled', timeout: 'timed_out' };

/** Writes the record, then does the work in the background while keeping the record current. */
export async function beginRun<Result>(plan: RunPlan<Result>): Promise<StartedRun<Result>> {
  const { home, kind, request, trigger, now } = plan;
  const id = newRunId(kind);
  const record: RunRecord = {
    format_version: RECORD_FORMAT,
    id,
    kind,
    status: 'running',
    trigger,
    request,
    started_at: new Date(now()).toISOString(),
    progress_pct: 0,
    detail: plan.detail,
  };
  const write = (): Promise<void> => replaceFile(runFile(home, id, 'json'), JSON.stringify(record), false);

  // The id is new, so nobody contends for this lock. It shows other processes that the run is alive.
  mkdirSync(locksFolder(home), { recursive: true });
  const presence = (await acquireLock(locksFolder(home), id))!;
  await write().catch((error) => {
    presence.release();
    throw error;
  });

  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const cancel = (): void => stop.abort(new RangecastError('cancelled', 'The run was cancelled.'));
  const timeout = setTimeout(() => {
    const advice = 'Ask for less at a time, or raise the timeout under `runs` in rangecast.config.json.';
    stop.abort(
      new RangecastError('timeout', `The run was stopped after ${plan.timeoutMinutes} minutes. ${advice}`),
    );
  }, plan.timeoutMinutes * 60_000);
  plan.signal.addEventListener('abort', cancel);
  if (plan.signal.aborted) cancel();

  // Once the work has begun, a record that cannot be written must not hide the work's own outcome.
  const ignore = (): void => undefined;
  let writing = Promise.resolve();
  let hasNews = false;
  const tick = setInterval(() => {
    if (existsSync(runFile(home, id, 'cancel'))) cancel();
    if (hasNews) writing = writing.then(write).catch(ignore);
    hasNews = false;
  }, TICK_MS);

  function progress(fraction: number, detail = record.detail): void {
    const percent = Math.max(record.progress_pct, Math.min(99, Math.floor(fraction * 100)));
    hasNews ||= percent !== record.progress_pct || detail !== record.detail;
    Object.assign(record, { progress_pct: percent, detail });
    plan.onProgress?.(fraction, detail);
  }

  async function finish(error: RangecastError | undefined, result?: Result): Promise<void> {
    clearInterval(tick);
    clearTimeout(timeout);
    plan.signal.removeEventListener('abort', cancel);
    await writing;
    record.status = error ? (STATUS_OF[error.code] ?? 'failed') : 'succeeded';
    record.finished_at = new Date(now()).toISOString();
    record.error = error?.toJSON();
    if (result !== undefined || !error) Object.assign(record, { progress_pct: 100, detail: undefined });
    const keepResult = async (): Promise<void> => {
      if (result === undefined) return;
      const text = JSON.stringify({ format_version: RECORD_FORMAT, result: plan.stored(result) });
      await replaceFile(runFile(home, id, 'result.json'), text, false);
    };
    const [kept] = await Promise.allSettled([keepResult(), plan.onEnd?.(record)]);
    if (kept.status === 'rejected' && !error)
      Object.assign(record, { status: 'failed', error: asRangecastError(kept.reason).toJSON() });
    plan.lock?.release();
    await write()
      .finally(() => presence.release())
      .then(() => pruneRuns(home, kind, plan.keep))
      .catch(ignore);
  }

  async function perform(): Promise<Result> {
    let result: Result;
    try {
      stop.signal.throwIfAborted();
      result = await plan.work({ id, signal: stop.signal, progress });
    } catch (thrown) {
      const error = asRangecastError(stop.signal.aborted ? stop.signal.reason : thrown);
      // Tasks that were started beside the failed one are no longer wanted.
      stop.abort(error);
      await finish(error);
      throw error;
    }
    await finish(plan.failureIn?.(result), result);
    return result;
  }

  const done = perform();
  done.catch(ignore);
  return { id, done };
}
