import { RangecastError } from '@rangecast/errors';
import type { Span } from '../calendar.ts';
import { DUKASCOPY_MARKET, fillFromDukascopy } from '../dukascopy/fill.ts';
import type { TickStream } from '../load-ticks.ts';
import { spanOf, symbolOf, type TickRequest } from '../request.ts';
import type { Ticks } from '../series.ts';
import { readManifest } from './manifest.ts';
import { offlineNote, serverFailureOf } from './offline.ts';
import { Shelf } from './shelf.ts';

/** Ticks are heavy, so with no start given only an empty store is filled, with `usualSpan`. */
export async function storedTicks(request: TickRequest, usualSpan: Span): Promise<TickStream> {
  const symbol = symbolOf(request);
  const market = readManifest(request.home, symbol)?.market ?? DUKASCOPY_MARKET;
  const shelf = new Shelf<Ticks>(request.home, symbol, 'ticks');
  const span = spanOf(request);
  const isEmpty = (): boolean => shelf.parts(span).next().done === true;
  const notes: string[] = [];
  const failure = await serverFailureOf(async () => {
    if (market === DUKASCOPY_MARKET && (request.from || isEmpty()))
      notes.push(...(await fillFromDukascopy(shelf, usualSpan, request)));
  });
  if (isEmpty())
    throw (
      failure ??
      new RangecastError(
        'not_found',
        `The store has no ticks of ${symbol} for that period. Widen --from and --to, or pass --file.`,
      )
    );
  if (failure) notes.push(offlineNote(failure));
  const source = { kind: 'store', label: `${symbol} (${market})`, simulated: false } as const;
  return { batches: shelf.parts(span), source, notes };
}
