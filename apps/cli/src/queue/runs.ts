import { setTimeout as sleep } from 'node:timers/promises';
import { parseOptions, RangecastError } from '@rangecast/errors';
import {
  cancelRun,
  listRuns,
  readRun,
  readRunResult,
  RUN_KINDS,
  type RunRecord,
  trainingStatus,
} from '@rangecast/runs/records';
import * as z from 'zod';
import type { Session } from '../session.ts';
import { printJson, printLines, tableLines } from '../terminal.ts';

const listSchema = z.object({ kind: z.enum(RUN_KINDS).optional(), limit: z.int().min(1) });

const CANCEL_WAIT_MS = 10_000;

function rowOf({
  id,
  status,
  trigger,
  request,
  started_at,
  finished_at,
  progress_pct,
  error,
}: RunRecord): string[] {
  const { symbol, symbols = symbol ? [symbol] : [] } = (request ?? {}) as {
    symbol?: string;
    symbols?: string[];
  };
  return [
    id,
    status === 'running' ? `running, ${progress_pct}%` : status,
    trigger,
    symbols.length > 3 ? `${symbols.length} symbols` : symbols.join(' '),
    finished_at ? `${((Date.parse(finished_at) - Date.parse(started_at)) / 1000).toFixed(1)} s` : '-',
    error?.message ?? '',
  ];
}

export function list({ home, json }: Session, options: object): void {
  const runs = listRuns(home, parseOptions(listSchema, options));
  if (json) printJson({ runs });
  else if (runs.length === 0) printLines('No runs are recorded here.');
  else printLines(...tableLines([['id', 'status', 'trigger', 'symbols', 'took', ''], ...runs.map(rowOf)]));
}

export function show({ home, json }: Session, id: string): void {
  const run = { ...readRun(home, id), result: readRunResult(home, id) };
  if (json) printJson(run);
  else process.stdout.write(`${JSON.stringify(run, null, 2)}\n`);
}

/** Waits for the run to stop, so that a training can follow at once. */
export async function cancel({ home, json }: Session, named: string | undefined): Promise<void> {
  const id = named ?? trainingStatus(home).run_id;
  if (!id)
    throw new RangecastError(
      'not_found',
      'No training is in progress. Name a run from `rangecast runs list`.',
    );
  let run = cancelRun(home, id);
  for (const start = performance.now(); run.status === 'running'; run = readRun(home, id)) {
    if (performance.now() - start > CANCEL_WAIT_MS)
      throw new RangecastError(
        'timeout',
        `Run ${id} was asked to stop and has not yet. See \`rangecast runs list\`.`,
      );
    await sleep(25);
  }
  if (json) printJson(run);
  else printLines(`Run ${id} has ended: its status is ${run.status}.`);
}
