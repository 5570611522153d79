import { RangecastError } from '@rangecast/errors';
import { datasetTask } from '../candle-tasks/index.ts';
import type { ForecastContext } from '../context.ts';
import { rowsForSamples } from '../fit/fit-horizon.ts';
import { usableRows } from '../rows/dataset.ts';
import type { LoadedDataset } from '../rows/load.ts';
import { type Job, jobFor, type JobRequest } from '../rows/request.ts';

const MIN_HORIZON_SAMPLES = 30;

export interface ChosenRows {
  horizon: string;
  usable: Int32Array;
  notes: string[];
}

export interface SymbolData {
  symbol: string;
  job: Job;
  loaded: LoadedDataset;
  chosen: ChosenRows[];
  /** Why each of the other horizons cannot be trained. */
  skipped: Record<string, string>;
  elapsedMs: number;
}

/** Loads a symbol and picks the newest usable rows of each horizon. Throws when no horizon has enough. */
export async function loadSymbol(
  symbol: string,
  request: JobRequest,
  context: ForecastContext,
  signal?: AbortSignal,
): Promise<SymbolData> {
  const startedAt = performance.now();
  const job = jobFor(symbol, request, context);
  const { samples } = job;
  const loaded = await context.executor.run(datasetTask, job.data, { signal });
  const chosen: ChosenRows[] = [];
  const skipped: SymbolData['skipped'] = {};
  for (const [horizon, { candles }] of Object.entries(job.windows)) {
    const all = usableRows(loaded.dataset, horizon);
    const usable = samples === 'all' ? all : all.subarray(-rowsForSamples(samples, candles));
    const found = Math.max(0, usable.length - rowsForSamples(0, candles));
    const isShort = samples !== 'all' && found < samples;
    const notes = isShort ? [`The ${horizon} horizon has ${found} of the ${samples} samples asked for.`] : [];
    if (found >= MIN_HORIZON_SAMPLES) chosen.push({ horizon, usable, notes });
    else
      skipped[horizon] =
        `${found} samples remain after the warm-up, gaps and a horizon of ${candles} candles, and ${MIN_HORIZON_SAMPLES} are needed`;
  }
  if (chosen.length > 0)
    return { symbol, job, loaded, chosen, skipped, elapsedMs: performance.now() - startedAt };
  const [[horizon, reason]] = Object.entries(skipped);
  throw new RangecastError(
    'insufficient_data',
    `Insufficient data for ${symbol} ${horizon}: ${reason}. Use more history.`,
  );
}
