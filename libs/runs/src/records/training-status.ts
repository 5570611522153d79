import { join } from 'node:path';
import { type PlainError, RangecastError } from '@rangecast/errors';
import type { RangeMetadata, SymbolTraining } from '@rangecast/forecast';
import { hasLiveModel } from '@rangecast/registry';
import { isLocked, readStored, replaceFile } from '@rangecast/registry/files';
import { IF_DAMAGED, latestTraining } from './read.ts';
import {
  locksFolder,
  RECORD_FORMAT,
  type RunRecord,
  runsFolder,
  type RunStatus,
  TRAINING_LOCK,
} from './record.ts';

export type HorizonResult = Pick<
  RangeMetadata,
  | 'model_version'
  | 'status'
  | 'rejection'
  | 'recipe'
  | 'samples'
  | 'metrics'
  | 'baselines'
  | 'evidence'
  | 'notes'
> & { outcome: SymbolTraining['outcomes'][string] };

/** One symbol's training in brief. `samples`, `recipe` and `metrics` are those of its shortest horizon. */
export interface TrainingSummary extends Pick<
  RangeMetadata,
  'symbol' | 'samples' | 'recipe' | 'metrics' | 'source'
> {
  timestamp: string;
  horizons: Record<string, HorizonResult>;
  skipped: Record<string, string>;
  timings_ms: SymbolTraining['timings_ms'];
}

export interface TrainingFailure {
  run_id: string;
  status: RunStatus;
  symbols: string[];
  timestamp: string;
  error: PlainError;
}

interface Remembered {
  last_training?: TrainingSummary & { run_id: string };
  /** Later successes do not clear it. */
  last_failure?: TrainingFailure;
}

export interface TrainingStatus extends Remembered {
  training_in_progress: boolean;
  /** Whether any symbol has a live range model. */
  is_trained: boolean;
  run_id?: string;
  current_symbol?: string;
  progress_pct?: number;
}

const fileIn = (home: string): string => join(runsFolder(home), 'training.json');

export function summariseTraining({
  symbol,
  horizons,
  outcomes,
  skipped,
  timings_ms,
}: SymbolTraining): TrainingSummary {
  const [{ trained_at, samples, recipe, metrics, source }] = Object.values(horizons).sort(
    (a, b) => a.horizon_candles - b.horizon_candles,
  );
  const results = Object.entries(horizons).map(
    ([name, { model_version, status, rejection, recipe, samples, metrics, baselines, evidence, notes }]): [
      string,
      HorizonResult,
    ] => [
      name,
      {
        model_version,
        outcome: outcomes[name],
        status,
        rejection,
        recipe,
        samples,
        metrics,
        baselines,
        evidence,
        notes,
      },
    ],
  );
  return {
    symbol,
    timestamp: trained_at,
    samples,
    recipe,
    metrics,
    source,
    horizons: Object.fromEntries(results),
    skipped,
    timings_ms,
  };
}

function failureOf({
  id,
  status,
  request,
  started_at,
  finished_at,
  error,
}: RunRecord): TrainingFailure | undefined {
  const { symbols } = request as { symbols: string[] };
  return error && { run_id: id, status, symbols, timestamp: finished_at ?? started_at, error };
}

/** The next training rewrites this file, so damage to it is no reason to refuse anything. */
function readRemembered(home: string): Remembered {
  try {
    const { last_training, last_failure } =
      readStored<Remembered>(fileIn(home), RECORD_FORMAT, IF_DAMAGED) ?? {};
    return { last_training, last_failure };
  } catch (error) {
    if (error instanceof RangecastError && error.code === IF_DAMAGED.code) return {};
    throw error;
  }
}

/** Keeps the last success and failure beyond the records' retention. The caller holds the training lock. */
export async function rememberTraining(
  home: string,
  record: RunRecord,
  trained?: SymbolTraining,
): Promise<void> {
  const before = readRemembered(home);
  const remembered: Remembered = {
    last_training: trained ? { ...summariseTraining(trained), run_id: record.id } : before.last_training,
    last_failure: failureOf(record) ?? before.last_failure,
  };
  await replaceFile(fileIn(home), JSON.stringify({ format_version: RECORD_FORMAT, ...remembered }), false);
}

/** Read from disk, so it holds across processes and restarts. */
export function trainingStatus(home: string): TrainingStatus {
  // In this order, a training that is seen to have ended has its results in place.
  const isTraining = isLocked(locksFolder(home), TRAINING_LOCK);
  const run = latestTraining(home);
  const isRunning = run?.status === 'running';
  const { last_training, last_failure } = readRemembered(home);
  return {
    training_in_progress: isTraining || isRunning,
    is_trained: hasLiveModel(home, 'range'),
    ...(isTraining && { progress_pct: 0 }),
    ...(isRunning && { run_id: run.id, current_symbol: run.detail, progress_pct: run.progress_pct }),
    last_training,
    last_failure: run?.status === 'interrupted' ? failureOf(run) : last_failure,
  };
}
