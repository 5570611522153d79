import { candlesAhead } from '@rangecast/features';
import type { Source } from '@rangecast/market-data';
import { formatDuration, formatInstant } from '@rangecast/notation';
import type { ForecastContext } from '../context.ts';
import { splitRows } from '../fit/fit-horizon.ts';
import { WINDOWS_TO_JUDGE } from '../fit/score.ts';
import { trialTask } from '../fit-tasks/index.ts';
import type { Recipe, TuneRequest } from '../options/index.ts';
import { planFor } from '../options/plans.ts';
import { inLanes, type Watch } from '../progress.ts';
import { horizonRows } from '../rows/dataset.ts';
import { loadSymbol } from '../train/load-symbol.ts';
import { type Candidate, candidatesFor } from './candidates.ts';
import { conclude, type Conclusion, type Standing } from './conclusion.ts';
import { confirmationRows, type Trial } from './trial.ts';
import { saveTuned, type Tuned } from './tuned.ts';

export interface Tuning {
  symbol: string;
  recipe: Recipe;
  source: Source;
  applied: boolean;
  horizons: Record<string, Conclusion & Tuned>;
  skipped: Record<string, string>;
}

/** Rank 0 is the defaults. Ties go to the lower rank, so the winner does not depend on which thread ends first. */
function record(standing: Standing, trial: Trial, params: Candidate, rank: number): void {
  const { best } = standing;
  if (rank === 0) standing.defaults = trial;
  else standing.candidates++;
  if (rank > 0 && (!best || (trial.selection_mae - best.selection_mae || rank - best.rank) < 0))
    standing.best = { ...trial, params, rank };
}

export async function tune(
  request: TuneRequest,
  context: ForecastContext,
  { signal, onProgress }: Watch = {},
): Promise<Tuning> {
  const { symbol } = request;
  const { job, loaded, chosen, skipped } = await loadSymbol(symbol, request, context, signal);
  const { recipe, settings } = job;
  const { dataset, interval_ms } = loaded;
  const searches = chosen.map(({ horizon, usable }) => {
    const window = job.windows[horizon];
    // The test rows are never searched on, so a training on the same rows still scores honestly.
    const [, end] = splitRows(usable.length, planFor(settings, recipe, window, interval_ms)).validation;
    const standing: Standing = {
      independent_windows: Math.floor(confirmationRows(end) / window.candles),
      candidates: 0,
    };
    return { horizon, window, usable: usable.subarray(0, end), standing };
  });

  // Horizons take turns, so that each gets its share of the budget.
  const worthwhile = searches.filter(({ standing }) => standing.independent_windows >= WINDOWS_TO_JUDGE);
  const trials = [{}, ...candidatesFor(recipe)].flatMap((params, rank) =>
    worthwhile.map((search) => ({ ...search, params, rank })),
  );
  const startedAt = performance.now();
  const budgetMs = Math.ceil(request.budget * 1000);
  const deadline = AbortSignal.timeout(budgetMs);
  const stop = signal ? AbortSignal.any([signal, deadline]) : deadline;
  const spent = (): number => (performance.now() - startedAt) / budgetMs;
  await inLanes(
    trials,
    context.executor.concurrency,
    async ({ horizon, window, usable, standing, params, rank }, index) => {
      // The timer can fire a little before the clock says so, or late behind a busy thread.
      if (deadline.aborted || spent() >= 1) return;
      const input = {
        rows: horizonRows(dataset, horizon),
        usable,
        plan: planFor(settings, recipe, window, interval_ms, params),
      };
      try {
        record(standing, await context.executor.run(trialTask, input, { signal: stop }), params, rank);
      } catch (error) {
        if (signal?.aborted || !deadline.aborted) throw error;
      }
      onProgress?.(Math.min(1, Math.max(spent(), (index + 1) / trials.length)));
    },
  );

  const horizons: Tuning['horizons'] = {};
  for (const { horizon, window, usable, standing } of searches) {
    const tuned_until = formatInstant(dataset.time[usable.at(-1) + candlesAhead(window)] + interval_ms);
    const scope = { recipe, horizon_candles: window.candles, interval: formatDuration(interval_ms) };
    horizons[horizon] = { ...conclude(standing, window.candles), ...scope, tuned_until };
  }
  if (request.apply) {
    const decided = Object.values(horizons).filter(({ best_mae }) => best_mae !== undefined);
    await saveTuned(
      context.home,
      symbol,
      decided,
      decided.filter(({ outcome }) => outcome === 'improved'),
    );
  }
  return { symbol, recipe, source: loaded.source, applied: request.apply, horizons, skipped };
}
