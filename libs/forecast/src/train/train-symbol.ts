import { formatDuration, formatInstant } from '@rangecast/notation';
import { type SavedVersion, saveVersion } from '@rangecast/registry';
import type { ForecastContext } from '../context.ts';
import { splitRows } from '../fit/fit-horizon.ts';
import { exportTask, fitTask } from '../fit-tasks/index.ts';
import { planFor } from '../options/plans.ts';
import { allDone, type OnProgress, progressParts, type Watch } from '../progress.ts';
import { horizonRows } from '../rows/dataset.ts';
import { SIDES } from '../sides.ts';
import { readTuned } from '../tune/tuned.ts';
import type { ChosenRows, SymbolData } from './load-symbol.ts';
import { describeModel, type RangeFields, type RangeMetadata, type TrainedHorizon } from './metadata.ts';

export interface SymbolTraining {
  symbol: string;
  /** Shortest first. */
  horizons: Record<string, RangeMetadata>;
  /** For each of those, `live` or why the new model is not. */
  outcomes: Record<string, SavedVersion<RangeFields>['outcome']>;
  skipped: Record<string, string>;
  timings_ms: Record<'load' | 'features' | 'fit' | 'save' | 'total', number>;
}

export interface SymbolHooks extends Watch {
  /** Runs just before each horizon is committed, and stops that by throwing. */
  beforeCommit?: () => void | Promise<void>;
  /** Why this training happens, for the registry's log. */
  reason?: string;
}

/** Tuned parameters apply only where the search ended before the test rows, whose scores they would flatter. */
function planHorizon(
  { symbol, job, loaded }: SymbolData,
  rows: ChosenRows,
  home: string,
): Omit<TrainedHorizon, 'fit'> {
  const { settings, recipe } = job;
  const window = job.windows[rows.horizon];
  const plan = planFor(settings, recipe, window, loaded.interval_ms);
  const interval = formatDuration(loaded.interval_ms);
  const tuned = readTuned(home, symbol, { recipe, horizon_candles: window.candles, interval });
  if (!tuned) return { ...rows, plan };

  const { tuned_until, params } = tuned;
  const [firstTestRow] = splitRows(rows.usable.length, plan).test;
  if (Date.parse(tuned_until) <= loaded.dataset.time[rows.usable[firstTestRow]] + loaded.interval_ms)
    return { ...rows, plan: planFor(settings, recipe, window, loaded.interval_ms, params), tuned_until };
  const note = `The tuned ${rows.horizon} parameters are not used: the search saw candles until ${tuned_until}, after the test rows begin.`;
  return { ...rows, plan, notes: [...rows.notes, note] };
}

function fitHorizons(
  data: SymbolData,
  { executor, home }: ForecastContext,
  { signal, onProgress }: Watch,
): Promise<TrainedHorizon[]> {
  const planned = data.chosen.map((rows) => planHorizon(data, rows, home));
  const part = progressParts(planned.length, onProgress);
  return allDone(
    planned.map(async (one, index) => {
      const input = {
        rows: horizonRows(data.loaded.dataset, one.horizon),
        usable: one.usable,
        plan: one.plan,
      };
      const fit = await executor.run(fitTask, input, { signal, onProgress: part(index) });
      part(index)(1);
      return { ...one, fit };
    }),
  );
}

async function saveHorizons(
  data: SymbolData,
  trained: TrainedHorizon[],
  promote: boolean,
  { executor, home, now }: ForecastContext,
  { signal, beforeCommit, reason = 'trained' }: SymbolHooks,
): Promise<SavedVersion<RangeFields>[]> {
  const trainedAt = formatInstant(now());
  const exported = await allDone(
    trained.map(({ fit }) =>
      allDone(SIDES.map((side) => executor.run(exportTask, fit.fitted.models[side], { signal }))),
    ),
  );
  const saved: SavedVersion<RangeFields>[] = [];
  // One at a time, since all at once would hold up a server's other requests.
  for (const [index, one] of trained.entries()) {
    const files = exported[index];
    const artifacts = (['json', 'onnx'] as const).flatMap((extension) =>
      SIDES.map((side, at) => ({
        role: extension === 'json' ? side : `${side}_onnx`,
        name: `xgb_${side}`,
        extension,
        bytes: files[at][extension],
      })),
    );
    const importance = { high: files[0].importance, low: files[1].importance };
    saved.push(
      await saveVersion(home, {
        symbol: data.symbol,
        slot: one.horizon,
        metadata: describeModel(data, one, importance, trainedAt),
        artifacts,
        rejection: one.fit.rejection,
        promote,
        reason,
        keep: data.job.settings.keep_versions,
        beforeCommit,
      }),
    );
  }
  return saved;
}

const LOADED_SHARE = 0.05;
const FITTED_SHARE = 0.95;

export async function trainSymbol(
  data: SymbolData,
  promote: boolean,
  context: ForecastContext,
  hooks: SymbolHooks,
): Promise<SymbolTraining> {
  const onProgress: OnProgress = (fraction) =>
    hooks.onProgress?.(LOADED_SHARE + (FITTED_SHARE - LOADED_SHARE) * fraction);
  onProgress(0);
  const startedAt = performance.now();
  const trained = await fitHorizons(data, context, { signal: hooks.signal, onProgress });
  const fittedAt = performance.now();
  const saved = await saveHorizons(data, trained, promote, context, hooks);
  const savedAt = performance.now();

  const round = (ms: number): number => Math.round(ms * 10) / 10;
  return {
    symbol: data.symbol,
    horizons: Object.fromEntries(saved.map(({ metadata }) => [metadata.horizon, metadata])),
    outcomes: Object.fromEntries(saved.map(({ metadata, outcome }) => [metadata.horizon, outcome])),
    skipped: data.skipped,
    timings_ms: {
      load: round(data.elapsedMs - data.loaded.features_ms),
      features: round(data.loaded.features_ms),
      fit: round(fittedAt - startedAt),
      save: round(savedAt - fittedAt),
      total: round(data.elapsedMs + savedAt - startedAt),
    },
  };
}
