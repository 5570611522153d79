import { DEMO_SYMBOL } from '@rangecast/notation';
import { DAY_MS, type Span } from './calendar.ts';
import { demoTicks } from './demo/ticks.ts';
import { fileInputs } from './read/inputs.ts';
import { checkRows } from './read/limits.ts';
import { labelOf, readSeries, readTickWindows } from './read/read-files.ts';
import { Reading } from './read/reading.ts';
import { withoutPlaces } from './read/tidy.ts';
import { DEMO_SOURCE, type Source, spanOf, symbolOf, type TickRequest, USUAL_DAYS } from './request.ts';
import { blankTicks, compact, type Ticks, viewSpan } from './series.ts';

import { SeriesBuilder } from './series-builder.ts';

export interface LoadedTicks {
  ticks: Ticks;
  source: Source;
  notes: string[];
}

export interface TickStream {
  /** In time order, and for one pass only. A batch can be empty. */
  batches: AsyncIterable<Ticks> | Iterable<Ticks>;
  source: Source;
  /** Complete once the batches have been read. */
  notes: string[];
}

export function usualTickSpan(request: TickRequest): Span {
  const [from, to] = spanOf(request);
  return [request.from ? from : to - USUAL_DAYS.ticks * DAY_MS, to];
}

const fileSource = (paths: string[]): Source => ({ kind: 'file', label: labelOf(paths), simulated: false });

/**
 * Ticks in bounded memory, from files, the simulated market or the store. Crossed quotes are left out and counted.
 *
 *     const { batches, notes } = await streamTicks({ home, file: ['EURUSD.csv.gz'] });
 *     for await (const ticks of batches) bars.add(ticks);
 */
export async function streamTicks(request: TickRequest): Promise<TickStream> {
  if (request.file?.length) {
    const [inputs, span, reading] = [
      await fileInputs(request.file, request),
      spanOf(request),
      new Reading(request),
    ];
    const notes: string[] = [];
    const batches = async function* (): AsyncGenerator<Ticks> {
      for await (const ticks of readTickWindows(inputs, reading)) yield viewSpan(ticks, ...span);
      notes.push(...reading.notes);
    };
    return { batches: batches(), source: fileSource(request.file), notes };
  }
  if (symbolOf(request) === DEMO_SYMBOL)
    return { batches: demoTicks(usualTickSpan(request)), source: DEMO_SOURCE, notes: [] };
  const { storedTicks } = await import('./store/stored-ticks.ts');
  return storedTicks(request, usualTickSpan(request));
}

/** The same ticks all at once, which also lets a file of any size be in any order. */
export async function loadTicks(request: TickRequest): Promise<LoadedTicks> {
  if (request.file?.length) {
    const [span, reading] = [spanOf(request), new Reading(request)];
    const { rows } = await readSeries(await fileInputs(request.file, request), reading, 'ticks');
    return {
      ticks: compact(viewSpan(withoutPlaces<Ticks>(rows), ...span)),
      source: fileSource(request.file),
      notes: reading.notes,
    };
  }
  const { batches, source, notes } = await streamTicks(request);
  const builder = new SeriesBuilder<Ticks>();
  for await (const ticks of batches) {
    checkRows(source.label, builder.rowCount + ticks.time.length);
    builder.add(ticks);
  }
  return { ticks: builder.rowCount > 0 ? compact(builder.build()) : blankTicks(0), source, notes };
}
