import { RangecastError } from '@rangecast/errors';
import { loadCandles, selectFromFiles } from '../load-candles.ts';
import { loadTicks } from '../load-ticks.ts';
import { fileInputs } from '../read/inputs.ts';
import { readSeries } from '../read/read-files.ts';
import { Reading } from '../read/reading.ts';
import { withoutPlaces } from '../read/tidy.ts';
import { spanOf, type TickRequest } from '../request.ts';
import { type Series, viewSpan } from '../series.ts';
import { type Extent, extentOf } from './summary.ts';

/** A file shows whether it holds candles or ticks. For a symbol, `ticks` says so. */
export type AnyRequest = TickRequest & { ticks?: boolean };

export interface LoadedSeries {
  series: Series;
  extent: Extent;
  /** The zone that times without an offset were read in, or null if there were none. */
  timezone: string | null;
  simulated: boolean;
  notes: string[];
}

async function load(request: AnyRequest, reading: Reading): Promise<Omit<LoadedSeries, 'timezone'>> {
  const batch = request.file?.length
    ? await readSeries(await fileInputs(request.file, request), reading)
    : undefined;
  if (batch?.kind === 'ticks') {
    const series = viewSpan(withoutPlaces<Series>(batch.rows), ...spanOf(request));
    return { series, extent: extentOf('ticks', series.time), simulated: false, notes: reading.notes };
  }
  if (!batch && request.ticks) {
    const { ticks, source, notes } = await loadTicks(request);
    return { series: ticks, extent: extentOf('ticks', ticks.time), simulated: source.simulated, notes };
  }
  const { candles, interval_ms, source, notes } = batch
    ? selectFromFiles(batch.rows, reading, request)
    : await loadCandles(request);
  return {
    series: candles,
    extent: extentOf('candles', candles.time, interval_ms),
    simulated: source.simulated,
    notes,
  };
}

/** Candles or ticks, at least one. A file's candles keep their own length unless an interval is asked for. */
export async function loadAny(request: AnyRequest, reading = new Reading(request)): Promise<LoadedSeries> {
  const loaded = await load(request, reading);
  if (loaded.extent.rows > 0) return { ...loaded, timezone: reading.timezone ?? null };
  throw new RangecastError(
    'insufficient_data',
    `No closed ${loaded.extent.kind} fall in that period. Check --from, --to and --interval.`,
  );
}
