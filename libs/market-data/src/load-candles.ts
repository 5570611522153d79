import { DEMO_SYMBOL, FIVE_MINUTES_MS, intervalMs } from '@rangecast/notation';
import { demoCandles } from './demo/candles.ts';
import { findInterval, toInterval } from './interval.ts';
import { fileInputs } from './read/inputs.ts';
import { labelOf, readSeries } from './read/read-files.ts';
import { Reading, type Rows } from './read/reading.ts';
import { withoutPlaces } from './read/tidy.ts';
import { type CandleRequest, DEMO_SOURCE, type Source, symbolOf, USUAL_DAYS } from './request.ts';
import { Selection } from './selection.ts';
import type { Candles } from './series.ts';

export interface LoadedCandles {
  candles: Candles;
  interval_ms: number;
  source: Source;
  /** What was assumed, changed or left out, as sentences. */
  notes: string[];
}

/** The candles that a request wants from rows read out of its files. `usualMs` applies where it names no interval. */
export function selectFromFiles(
  rows: Rows,
  reading: Reading,
  request: CandleRequest,
  usualMs?: number,
): LoadedCandles {
  const wantedMs = request.interval ? intervalMs(request.interval) : usualMs;
  const heldMs = findInterval(rows, reading) ?? wantedMs ?? FIVE_MINUTES_MS;
  const selection = new Selection(request, wantedMs ?? heldMs);
  const { notes } = reading;
  const label = labelOf(request.file!);
  const candles = selection.take(toInterval(withoutPlaces(rows), heldMs, selection.intervalMs, label, notes));
  return {
    candles,
    interval_ms: selection.intervalMs,
    source: { kind: 'file', label, simulated: false },
    notes,
  };
}

function simulate(request: CandleRequest): LoadedCandles {
  const selection = new Selection(request);
  const candles = toInterval(
    demoCandles(selection.span),
    FIVE_MINUTES_MS,
    selection.intervalMs,
    DEMO_SYMBOL,
    [],
  );
  const notes = selection.isOpenEnded
    ? [`Simulated the last ${USUAL_DAYS.candles} days; pass --from for more.`]
    : [];
  return { candles: selection.take(candles), interval_ms: selection.intervalMs, source: DEMO_SOURCE, notes };
}

/**
 * Closed candles from files, the simulated market, or the store, which it first tops up from Binance.
 * It returns fewer than were asked for if there are no more.
 */
export async function loadCandles(request: CandleRequest): Promise<LoadedCandles> {
  if (request.file?.length) {
    const reading = new Reading(request);
    const { rows } = await readSeries(await fileInputs(request.file, request), reading, 'candles');
    return selectFromFiles(rows, reading, request, FIVE_MINUTES_MS);
  }
  if (symbolOf(request) === DEMO_SYMBOL) return simulate(request);
  const { storedCandles } = await import('./store/stored-candles.ts');
  return storedCandles(request);
}
