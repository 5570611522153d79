import { mkdirSync } from 'node:fs';
import { RangecastError } from '@rangecast/errors';
import {
  checkTrainingData,
  type SymbolResult,
  type SymbolTraining,
  type TrainRequest,
  trainSymbols,
} from '@rangecast/forecast';
import { acquireLock } from '@rangecast/registry/files';
import { withExecutor } from './executors.ts';
import { latestTraining } from './records/read.ts';
import { locksFolder, TRAINING_LOCK } from './records/record.ts';
import { rememberTraining, summariseTraining } from './records/training-status.ts';
import { beginRun, type RunControl, type StartedRun } from './run.ts';
import type { RunnerContext, SharedPlan, TrainingOptions } from './runner.ts';

function alreadyTraining(home: string): RangecastError {
  const run = latestTraining(home);
  if (run?.status !== 'running')
    return new RangecastError('already_training', 'A training is already in progress. Wait for it to end.');
  const { id, detail, progress_pct } = run;
  return new RangecastError(
    'already_training',
    `A training is already in progress (${detail}, ${progress_pct}% done). Wait for it, or stop it with \`rangecast runs cancel\`.`,
    { details: { run_id: id, current_symbol: detail, progress_pct } },
  );
}

function failureIn(results: SymbolResult[]): RangecastError | undefined {
  const failures = results.filter((result) => 'error' in result);
  if (failures.length === 0) return undefined;
  const [{ symbol, error }] = failures;
  if (results.length === 1) return RangecastError.fromJSON(error);
  return new RangecastError(
    error.code,
    `${failures.length} of ${results.length} symbols failed. ${symbol}: ${error.message}`,
  );
}

export async function beginTraining(
  request: TrainRequest,
  context: RunnerContext,
  plan: SharedPlan,
  { reason = plan.trigger, onSymbol, redisUrl }: TrainingOptions & { redisUrl: string | undefined },
): Promise<StartedRun<SymbolResult[]>> {
  const { home, executor: pool, config } = context;
  mkdirSync(locksFolder(home), { recursive: true });
  const lock = await acquireLock(locksFolder(home), TRAINING_LOCK);
  if (!lock) throw alreadyTraining(home);

  let onChecked = (): void => undefined;
  const checked = new Promise<void>((resolve) => (onChecked = resolve));
  let lastTrained: SymbolTraining | undefined;

  async function work({ signal, progress }: RunControl): Promise<SymbolResult[]> {
    await checkTrainingData(request, context, signal);
    onChecked();
    return withExecutor({ pool, redisUrl, signal }, (executor) =>
      trainSymbols(
        request,
        { ...context, executor },
        {
          signal,
          reason,
          onProgress: progress,
          beforeCommit() {
            signal.throwIfAborted();
            lock!.assertHeld();
          },
          onSymbol(result) {
            if ('horizons' in result) lastTrained = result;
            onSymbol?.(result);
          },
        },
      ),
    );
  }

  let run: StartedRun<SymbolResult[]>;
  try {
    const previous = latestTraining(home);
    if (previous?.status === 'interrupted') await rememberTraining(home, previous);
    run = await beginRun<SymbolResult[]>({
      ...plan,
      kind: 'train',
      request,
      detail: request.symbols[0],
      timeoutMinutes: config.runs.training_timeout_minutes,
      work,
      failureIn,
      stored: (results) => results.map((result) => ('error' in result ? result : summariseTraining(result))),
      onEnd: (record) => rememberTraining(home, record, lastTrained),
      lock,
    });
  } catch (error) {
    lock.release();
    throw error;
  }
  await Promise.race([checked, run.done]);
  return run;
}
