import { writeFileSync } from 'node:fs';
import { RangecastError } from '@rangecast/errors';
import { isLocked, readStored } from '@rangecast/registry/files';
import {
  locksFolder,
  noSuchRun,
  RECORD_FORMAT,
  runFile,
  runIds,
  type RunKind,
  type RunRecord,
} from './record.ts';

export const IF_DAMAGED = { code: 'invalid_data', advice: 'Delete it; no model depends on it.' } as const;

function findRun(home: string, id: string): RunRecord | undefined {
  const read = (): RunRecord | undefined => readStored(runFile(home, id, 'json'), RECORD_FORMAT, IF_DAMAGED);
  let record = read();
  if (record?.status !== 'running' || isLocked(locksFolder(home), id)) return record;
  // It may have ended between the two looks.
  record = read();
  if (record?.status !== 'running') return record;
  const message = 'The process stopped before the run ended. Start the run again.';
  return { ...record, status: 'interrupted', error: { code: 'internal', message } };
}

/** Any process can read any run. Throws `not_found`. */
export function readRun(home: string, id: string): RunRecord {
  const record = findRun(home, id);
  if (!record) throw noSuchRun(id);
  return record;
}

/** Newest first. Records are not synced to disk, so one that a power cut left empty is passed over. */
export function listRuns(
  home: string,
  { kind, limit = Infinity }: { kind?: RunKind; limit?: number } = {},
): RunRecord[] {
  const records: RunRecord[] = [];
  for (const id of runIds(home, kind)) {
    if (records.length >= limit) break;
    try {
      const record = findRun(home, id);
      if (record) records.push(record);
    } catch (error) {
      if (!(error instanceof RangecastError && error.code === IF_DAMAGED.code)) throw error;
    }
  }
  return records;
}

/** What a run produced, or undefined if it has produced nothing. */
export function readRunResult<Result = unknown>(home: string, id: string): Result | undefined {
  return readStored<{ result: Result }>(runFile(home, id, 'result.json'), RECORD_FORMAT, IF_DAMAGED)?.result;
}

/** Asks a run in any process to stop, which it notices within a moment. Throws `conflict` if it has ended. */
export function cancelRun(home: string, id: string): RunRecord {
  const record = readRun(home, id);
  if (record.status !== 'running')
    throw new RangecastError('conflict', `Run ${id} has already ended: its status is ${record.status}.`);
  writeFileSync(runFile(home, id, 'cancel'), '');
  return record;
}

/** Only one training runs at a time, so if one is running, this is it. */
export function latestTraining(home: string): RunRecord | undefined {
  return listRuns(home, { kind: 'train', limit: 1 })[0];
}
