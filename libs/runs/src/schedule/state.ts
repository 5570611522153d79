import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { acquireLock, isLocked, type Lock, readStored, replaceFile } from '@rangecast/registry/files';
import { IF_DAMAGED } from '../records/read.ts';
import { locksFolder, RECORD_FORMAT, runsFolder } from '../records/record.ts';
import type { LiveError } from './live-errors.ts';

interface Cause {
  symbol: string;
  /** `missed_schedule` is a run that fell due while no scheduler was running. */
  trigger: 'schedule' | 'missed_schedule' | 'degradation';
  reason: string;
}

export interface PendingRetraining extends Cause {
  not_before: string;
  attempts: number;
}

export interface Retraining extends Cause {
  at: string;
  status: 'trained' | 'skipped' | 'failed';
  run_id?: string;
  /** For each horizon trained, its new version and `live`, `rejected` or `pinned`. */
  horizons?: Record<string, { model_version: string; outcome: string }>;
  /** Why it was skipped or failed. */
  problem?: string;
}

export interface SchedulerState {
  cron?: string;
  timezone?: string;
  next_run_at?: string;
  last_check_at?: string;
  /** Due, or waiting for another training to end. It survives a restart. */
  pending: PendingRetraining[];
  /** Oldest first. */
  retrainings: Retraining[];
  /** How many retrainings there have ever been, by trigger and then by status. */
  totals: Record<string, Record<string, number>>;
  /** When each symbol was last put up for retraining, for the cooldown. */
  last_queued_at: Record<string, string>;
  /** From the latest check. */
  live_errors: LiveError[];
  /** The live models that the latest check could not score, and why. */
  unwatched: { symbol: string; horizon: string; problem: string }[];
}

export interface SchedulerStatus extends SchedulerState {
  /** Whether a scheduler is running on this home folder, in any process. */
  running: boolean;
}

const LOCK = 'scheduler';
const MAX_RETRAININGS = 1000;

const fileIn = (home: string): string => join(runsFolder(home), 'scheduler.json');

export function readSchedulerState(home: string): SchedulerState {
  const empty = {
    pending: [],
    retrainings: [],
    totals: {},
    last_queued_at: {},
    live_errors: [],
    unwatched: [],
  };
  return readStored<{ state: SchedulerState }>(fileIn(home), RECORD_FORMAT, IF_DAMAGED)?.state ?? empty;
}

export function writeSchedulerState(home: string, state: SchedulerState): Promise<void> {
  const bounded = { ...state, retrainings: state.retrainings.slice(-MAX_RETRAININGS) };
  return replaceFile(fileIn(home), JSON.stringify({ format_version: RECORD_FORMAT, state: bounded }));
}

export function schedulerStatus(home: string): SchedulerStatus {
  return { running: isLocked(locksFolder(home), LOCK), ...readSchedulerState(home) };
}

/** Only the holder schedules and writes the state. Gives undefined while another process holds it. */
export function lockScheduler(home: string): Promise<Lock | undefined> {
  mkdirSync(locksFolder(home), { recursive: true });
  return acquireLock(locksFolder(home), LOCK);
}
