import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { type PlainError, RangecastError } from '@rangecast/errors';
import { namesIn } from '@rangecast/registry/files';

export const RECORD_FORMAT = 1;
export const TRAINING_LOCK = 'training';

export const RUN_KINDS = ['train', 'backtest', 'tune', 'study'] as const;
export type RunKind = (typeof RUN_KINDS)[number];

export const RUN_STATUSES = [
  'running',
  'succeeded',
  'failed',
  'cancelled',
  'timed_out',
  'interrupted',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface RunRecord {
  format_version: number;
  id: string;
  kind: RunKind;
  /** `interrupted` means that its process died. */
  status: RunStatus;
  /** Who or what asked for it, such as `cli`, `api`, `schedule` or `degradation`. */
  trigger: string;
  request: unknown;
  started_at: string;
  finished_at?: string;
  progress_pct: number;
  /** What it is working on; for a training, the symbol. */
  detail?: string;
  error?: PlainError;
}

const RUN_ID = /^\d{8}T\d{9}-[a-z]+-[\da-f]{4}$/;

let lastIdMs = 0;

/** Ids sort by time and name their kind, so that listing and retention read no files. */
export function newRunId(kind: RunKind): string {
  lastIdMs = Math.max(Date.now(), lastIdMs + 1);
  const time = new Date(lastIdMs).toISOString().replace(/[-:.Z]/g, '');
  return `${time}-${kind}-${randomBytes(2).toString('hex')}`;
}

export const runsFolder = (home: string): string => join(home, 'runs');
export const locksFolder = (home: string): string => join(home, 'runs', 'locks');

export function noSuchRun(id: string): RangecastError {
  return new RangecastError(
    'not_found',
    `No run has the id ${id.slice(0, 60)}. See \`rangecast runs list\`.`,
  );
}

export function runFile(home: string, id: string, ending: 'json' | 'result.json' | 'cancel'): string {
  if (!RUN_ID.test(id)) throw noSuchRun(id);
  return join(runsFolder(home), `${id}.${ending}`);
}

/** Newest first. */
export function runIds(home: string, kind?: RunKind): string[] {
  return namesIn(runsFolder(home))
    .filter((file) => file.endsWith('.json'))
    .map((file) => file.slice(0, -'.json'.length))
    .filter((id) => RUN_ID.test(id) && (!kind || id.includes(`-${kind}-`)))
    .sort()
    .reverse();
}
