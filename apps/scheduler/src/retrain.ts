import { asRangecastError, type ErrorCode, type PlainError } from '@rangecast/errors';
import type { SymbolResult, TrainRequest } from '@rangecast/forecast';
import { formatInstant } from '@rangecast/notation';
import type { PendingRetraining, Retraining } from '@rangecast/runs/schedule';
import { planRetraining, type Settings } from './plan.ts';
import type { Shift } from './shift.ts';

/** Symbols with the same settings share a run, up to this many, so that others get a turn at the lock. */
const SYMBOLS_A_BATCH = 50;
const TURN_POLL_MS = 1000;

const MAX_ATTEMPTS = 4;
const RETRY_MS = 15 * 60_000;
const PASSING_TROUBLES: ErrorCode[] = [
  'exchange_unreachable',
  'stale_data',
  'queue_unavailable',
  'storage_failed',
];

type Report = (
  item: PendingRetraining,
  result: SymbolResult | { error: PlainError },
  run_id?: string,
) => void;

function record({ state, now, log }: Shift, ...[item, result, run_id]: Parameters<Report>): void {
  const { symbol, trigger, reason } = item;
  const retraining: Retraining = {
    at: formatInstant(now()),
    symbol,
    trigger,
    reason,
    status: 'trained',
    run_id,
  };
  if ('error' in result) {
    retraining.status = result.error.code === 'conflict' && !run_id ? 'skipped' : 'failed';
    retraining.problem = result.error.message;
    log(`Did not retrain ${symbol} (${reason}). ${retraining.problem}`, retraining);
  } else {
    const trained = Object.entries(result.horizons).map(
      ([name, { model_version }]) => [name, { model_version, outcome: result.outcomes[name] }] as const,
    );
    retraining.horizons = Object.fromEntries(trained);
    const outcomes = trained.map(
      ([name, { model_version, outcome }]) => `${name} ${model_version} ${outcome}`,
    );
    log(`Retrained ${symbol} (${reason}): ${outcomes.join(', ')}.`, retraining);
  }
  state.retrainings.push(retraining);
  const totals = (state.totals[trigger] ??= {});
  totals[retraining.status] = (totals[retraining.status] ?? 0) + 1;
}

/** Waits its turn at the training lock, then reports each symbol once. */
async function train(
  shift: Shift,
  settings: Settings,
  items: PendingRetraining[],
  report: Report,
): Promise<void> {
  const [{ trigger, reason }] = items;
  const unreported = new Map(items.map((item) => [item.symbol, item]));
  const request: TrainRequest = {
    ...settings,
    symbols: [...unreported.keys()],
    promote: true,
    keep_going: true,
  };
  const results: SymbolResult[] = [];
  let failure: PlainError | undefined;
  let id: string | undefined;
  do {
    if (failure) await shift.pause(TURN_POLL_MS);
    shift.signal.throwIfAborted();
    failure = undefined;
    try {
      // The run does not get the scheduler's signal: on shutdown, the runner decides how long it may drain.
      const run = await shift.runner.startTraining(request, {
        trigger,
        reason,
        onSymbol: (result) => results.push(result),
      });
      id = run.id;
      await run.done;
    } catch (error) {
      failure = asRangecastError(error).toJSON();
    }
  } while (failure?.code === 'already_training');

  for (const result of results) {
    report(unreported.get(result.symbol)!, result, id);
    unreported.delete(result.symbol);
  }
  if (!failure) return;
  shift.signal.throwIfAborted();
  for (const item of unreported.values()) report(item, { error: failure }, id);
}

async function retrainBatch(shift: Shift, batch: PendingRetraining[]): Promise<void> {
  const { state } = shift;
  const toRetry = new Set<PendingRetraining>();
  const report: Report = (item, result, run_id) => {
    record(shift, item, result, run_id);
    if ('error' in result && PASSING_TROUBLES.includes(result.error.code)) toRetry.add(item);
    stepsLeft.set(item, stepsLeft.get(item)! - 1);
  };
  const stepsLeft = new Map<PendingRetraining, number>();
  const groups = new Map<string, [Settings, PendingRetraining[]]>();

  // Counted beforehand, so that a training that kills the process is not tried for ever.
  for (const item of batch) item.attempts++;
  await shift.save();
  try {
    for (const item of batch) {
      if (item.attempts > MAX_ATTEMPTS) {
        stepsLeft.set(item, 1);
        report(item, {
          error: { code: 'internal', message: 'The scheduler died each time it tried. Train it by hand.' },
        });
        continue;
      }
      const { trainings, problems } = await planRetraining(shift, item.symbol);
      stepsLeft.set(item, trainings.length + problems.length);
      for (const problem of problems) report(item, { error: problem.toJSON() });
      for (const settings of trainings) {
        const key = JSON.stringify([settings, item.trigger, item.reason]);
        groups.set(key, [settings, [...(groups.get(key)?.[1] ?? []), item]]);
      }
    }
    for (const [settings, items] of groups.values()) await train(shift, settings, items, report);
  } finally {
    for (const item of batch) {
      // What a shutdown cut short stays due, and has not used up an attempt.
      if (stepsLeft.get(item) !== 0) item.attempts -= Number(shift.signal.aborted);
      else if (toRetry.has(item) && item.attempts < MAX_ATTEMPTS)
        item.not_before = formatInstant(shift.now() + RETRY_MS);
      else state.pending.splice(state.pending.indexOf(item), 1);
    }
    await shift.save();
  }
}

/** Works through everything that is due. One symbol's failure is recorded, and stops no other. */
export async function retrainPending(shift: Shift): Promise<void> {
  const due = shift.state.pending.filter(({ not_before }) => Date.parse(not_before) <= shift.now());
  for (let start = 0; start < due.length; start += SYMBOLS_A_BATCH)
    await retrainBatch(shift, due.slice(start, start + SYMBOLS_A_BATCH));
}
