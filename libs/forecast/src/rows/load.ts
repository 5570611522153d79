import type { TaskContext } from '@rangecast/compute';
import { RangecastError } from '@rangecast/errors';
import { LOOKBACK, type TargetWindow, unbrokenRuns, WARM_UP } from '@rangecast/features';
import {
  type CandleRequest,
  findGaps,
  loadCandles,
  type LoadedCandles,
  type Source,
} from '@rangecast/market-data';
import { formatInstant } from '@rangecast/notation';
import { buildDataset, type Dataset } from './dataset.ts';
import { countBelow } from './select.ts';

const MIN_CANDLES = 100;
/** From this many rows, features are written straight to shared memory, which spares the pool a copy. */
const SHARED_FROM_ROWS = 36_000;

const newColumn = (rows: number): Float32Array =>
  rows >= SHARED_FROM_ROWS ? new Float32Array(new SharedArrayBuffer(4 * rows)) : new Float32Array(rows);

export interface DatasetRequest {
  source: Omit<CandleRequest, 'count' | 'before' | 'signal' | 'onProgress'>;
  windows: Record<string, TargetWindow>;
  lags: number[];
  /** Keep only the newest rows, enough for this many samples and the gaps between their parts. */
  samples?: number;
  /** Also keep enough rows from before `from` to train on this many samples. */
  samples_before?: number;
}

export interface DataGap {
  from: string;
  to: string;
  missing_candles: number;
}

export interface LoadedDataset {
  dataset: Dataset;
  has_volume: boolean;
  interval_ms: number;
  source: Source;
  candles: number;
  gaps: DataGap[];
  notes: string[];
  features_ms: number;
}

/** The first of the candles that give `wanted` rows with a whole target before `end`; negative if they run out. */
function reachBack(runs: Int32Array, end: number, wanted: number, horizon: number): number {
  let first = end - horizon;
  while (wanted > 0 && first > 0) if (runs[--first] >= horizon) wanted--;
  return first - wanted;
}

/** Loads the candles, and finds the one that gives the first row. Gaps cost rows, so it may have to ask again. */
async function loadEnough(request: DatasetRequest, signal: AbortSignal): Promise<[LoadedCandles, number]> {
  const { source, samples, samples_before } = request;
  const horizon = Math.max(...Object.values(request.windows).map(({ candles }) => candles));
  const rowsFor = (count: number): number => count + 2 * horizon;
  let reach = LOOKBACK + rowsFor(samples ?? samples_before ?? 0) + horizon;
  for (let previousCount = 0; ; reach *= 2) {
    // A file is read whole in any case.
    const limit = source.file?.length ? Number.MAX_SAFE_INTEGER : reach;
    const before = samples_before ? limit : LOOKBACK;
    const loaded = await loadCandles({ ...source, signal, before, count: samples && limit });
    const { time } = loaded.candles;
    const runs = unbrokenRuns(time, loaded.interval_ms);
    const from = source.from ? countBelow(time, Date.parse(source.from)) : 0;
    let first = from;
    if (samples) first = Math.max(from, reachBack(runs, time.length, rowsFor(samples), horizon));
    if (samples_before) first = reachBack(runs, from + 1, rowsFor(samples_before), horizon);
    const mayHoldMore = (samples ? time.length : from) >= limit && time.length > previousCount;
    if (first >= LOOKBACK - 1 || !mayHoldMore) return [loaded, Math.max(first, WARM_UP)];
    previousCount = time.length;
  }
}

export async function loadDataset(request: DatasetRequest, { signal }: TaskContext): Promise<LoadedDataset> {
  const [{ candles, interval_ms, source, notes }, first] = await loadEnough(request, signal);
  const loadedAt = performance.now();
  if (candles.time.length < MIN_CANDLES || first >= candles.time.length) {
    const found = first >= candles.time.length && first > WARM_UP ? 0 : candles.time.length;
    throw new RangecastError(
      'insufficient_data',
      `Insufficient data: ${request.source.symbol ?? source.label} has ${found} closed candles, training needs ${MIN_CANDLES}. ` +
        (source.kind === 'file' ? 'Use a longer file or period.' : 'Wait for more history or pass --file.'),
    );
  }

  const has_volume = candles.volume !== null;
  const set = { volume: has_volume, lags: request.lags };
  const dataset = buildDataset(candles, first, set, request.windows, interval_ms, newColumn);
  return {
    dataset,
    has_volume,
    interval_ms,
    source,
    candles: candles.time.length - Math.max(0, first - LOOKBACK + 1),
    gaps: findGaps(dataset.time, interval_ms).map(({ from, to, missing }) => ({
      from: formatInstant(from),
      to: formatInstant(to),
      missing_candles: missing,
    })),
    notes: has_volume
      ? notes
      : [...notes, 'The candles have no volume, so the volume features are left out.'],
    features_ms: performance.now() - loadedAt,
  };
}
