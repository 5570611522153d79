import { basename, resolve } from 'node:path';
import { formatInstant } from '@rangecast/notation';
import { firstAtOrAfter, type Kind, pickRows, type Ticks, viewRows } from '../series.ts';
import { SeriesBuilder } from '../series-builder.ts';
import { readBatches } from './batches.ts';
import type { Input } from './inputs.ts';
import { checkRows, LIMITS } from './limits.ts';
import { type Batch, invalidData, type Reading, type Rows } from './reading.ts';
import { tidy, withoutPlaces } from './tidy.ts';

/** A stream is put in order this many ticks at a time, which takes about 100 MB. */
const WINDOW_ROWS = 2_000_000;

export function labelOf(paths: string[]): string {
  const first = basename(resolve(paths[0]));
  return paths.length > 1 ? `${first} and ${paths.length - 1} more` : first;
}

export function expectKind(kind: Kind, batch: Batch, name: string): void {
  if (batch.kind === kind) return;
  const needed = kind === 'candles' ? 'candles (open, high, low, close)' : 'ticks (bid, ask)';
  throw invalidData(`${name} holds ${batch.kind}, where ${needed} are needed.`);
}

const noRows = (inputs: Input[], reading: Reading): Error =>
  invalidData(
    `${labelOf(inputs.map(({ name }) => name))} has no usable rows. ${reading.notes.at(-1) ?? 'Export it again.'}`,
  );

function built(builder: SeriesBuilder<Rows>, reading: Reading): Rows {
  for (const name of builder.partial)
    reading.remark(`Only some of the files have ${name}, so it was left out.`);
  return builder.build();
}

/** All of the inputs as one clean series, of the kind given or else of the kind that comes first. */
export async function readSeries(inputs: Input[], reading: Reading, kind?: Kind): Promise<Batch> {
  const builder = new SeriesBuilder<Rows>();
  for await (const batch of readBatches(inputs, reading)) {
    expectKind((kind ??= batch.kind), batch, reading.where(batch.rows.place[0]));
    checkRows('The input', builder.rowCount + batch.rows.time.length);
    builder.add(batch.rows, Math.min(batch.expectedRows ?? 0, LIMITS.rows));
  }
  const rows =
    kind && builder.rowCount > 0 ? tidy({ kind, rows: built(builder, reading) }, reading) : undefined;
  if (!kind || !rows?.time.length) throw noRows(inputs, reading);
  return { kind, rows };
}

/** The inputs' ticks in bounded memory. Disorder within a window is mended, and disorder across windows refused. */
export async function* readTickWindows(
  inputs: Input[],
  reading: Reading,
  windowRows = WINDOW_ROWS,
): AsyncGenerator<Ticks> {
  let window = new SeriesBuilder<Rows>();
  let rows = 0;
  let last: Rows | undefined;
  const blockRows = Math.ceil(1.2 * windowRows);
  const release = (isFinal: boolean): Ticks => {
    const clean = tidy({ kind: 'ticks', rows: built(window, reading) }, reading, last);
    if (last && clean.time[0] < last.time[0])
      throw invalidData(
        `${reading.where(clean.place[0])}: time runs backward, to ${formatInstant(clean.time[0])} after ${formatInstant(last.time[0])}. Sort the ticks with rangecast data convert.`,
      );
    // The newest tenth waits for the next window, so that a small overlap at the seam is mended too.
    const end = isFinal
      ? clean.time.length
      : firstAtOrAfter(clean.time, clean.time[Math.floor(0.9 * clean.time.length)]);
    [window, rows] = [new SeriesBuilder(), 0];
    if (!isFinal) window.add(viewRows(clean, end), blockRows);
    if (end > 0) last = pickRows(clean, [end - 1]);
    return withoutPlaces(viewRows(clean, 0, end));
  };
  for await (const batch of readBatches(inputs, reading)) {
    expectKind('ticks', batch, reading.where(batch.rows.place[0]));
    if (rows >= windowRows) yield release(false);
    window.add(batch.rows, Math.min(batch.expectedRows ?? 0, blockRows));
    rows += batch.rows.time.length;
  }
  if (window.rowCount === 0) throw noRows(inputs, reading);
  yield release(true);
}
