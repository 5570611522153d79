import { RangecastError } from '@rangecast/errors';
import { formatDuration, formatInstant, intervalMs } from '@rangecast/notation';
import { RestFiller } from '../binance/fill.ts';
import { binanceIntervalFor, binanceMarket } from '../binance/rest.ts';

import { toInterval } from '../interval.ts';
import type { LoadedCandles } from '../load-candles.ts';
import { type CandleRequest, type Source, symbolOf } from '../request.ts';
import { Selection } from '../selection.ts';
import type { Candles } from '../series.ts';
import { readManifest } from './manifest.ts';
import { offlineNote, serverFailureOf } from './offline.ts';
import { Shelf } from './shelf.ts';

type Found = Pick<LoadedCandles, 'candles' | 'notes'>;

/** Reads back from the end of the selection, no further than it needs and not past `earliest`. */
function read(shelf: Shelf<Candles>, selection: Selection, earliest: number): Found & { shortfall: number } {
  const [heldMs, [start, end]] = [intervalMs(shelf.name), selection.span];
  for (let rows = selection.isOpenEnded ? Infinity : Math.max(1, (end - start) / heldMs); ; rows *= 2) {
    const notes: string[] = [];
    // Candles that follow a broker's day are off the grid, so the last of them opens after `end`.
    const held = shelf.read([earliest, end + selection.intervalMs], rows + selection.intervalMs / heldMs);
    const candles = toInterval(held, heldMs, selection.intervalMs, shelf.symbol, notes);
    const shortfall = selection.shortfall(candles);
    if (shortfall === 0 || held.time.length < rows)
      return { candles: selection.take(candles), notes, shortfall };
  }
}

/** Fetches what the selection lacks, reaching further back for as long as gaps leave it short. */
async function readFetching(request: CandleRequest, selection: Selection): Promise<Found> {
  const stepMs = binanceIntervalFor(selection.intervalMs);
  const shelf = new Shelf<Candles>(request.home, symbolOf(request), formatDuration(stepMs));
  const filler = new RestFiller(shelf, request);
  const [from, end] = selection.span;
  const start = selection.isOpenEnded ? Math.min(from, shelf.fetched()[0]?.[0] ?? from) : from;
  await filler.fill([start, end]);
  for (let earliest = filler.completeFrom(start); ;) {
    const { candles, notes, shortfall } = read(shelf, selection, earliest);
    // A symbol that no longer trades has nothing in the usual span.
    const lackingMs =
      selection.isOpenEnded && candles.time.length === 0 ? end - from : shortfall * selection.intervalMs;
    if (selection.isOpenEnded && earliest > 0)
      notes.push(
        `History was fetched back to ${formatInstant(earliest).slice(0, 10)}; pass --from for more.`,
      );
    if (lackingMs === 0 || earliest <= 0) return { candles, notes };
    earliest = await filler.fillBefore(earliest, lackingMs / stepMs);
  }
}

/** From the longest stored interval that the wanted one can be built from. If there is none, `read` says why. */
function readHeld({ home }: CandleRequest, symbol: string, selection: Selection): Found | undefined {
  const names = Object.keys(readManifest(home, symbol)?.series ?? {}).filter((name) => name !== 'ticks');
  names.sort((one, other) => intervalMs(other) - intervalMs(one));
  const name = names.find((name) => selection.intervalMs % intervalMs(name) === 0) ?? names.at(-1);
  if (name === undefined) return undefined;
  const found = read(new Shelf(home, symbol, name), selection, -Infinity);
  if (names.length > 1)
    found.notes.push(`Of the stored intervals (${names.join(', ')}), only ${name} was read.`);
  return found;
}

export async function storedCandles(request: CandleRequest): Promise<LoadedCandles> {
  const symbol = symbolOf(request);
  const selection = new Selection(request);
  const served = binanceMarket(request.endpoints?.binance_url);
  const market = readManifest(request.home, symbol)?.market ?? served;
  const isBinance = market.startsWith('binance-');
  const source: Source = {
    kind: isBinance ? 'binance' : 'store',
    label: `${symbol} (${market})`,
    simulated: false,
  };

  let found: Found | undefined;
  const failure =
    market === served
      ? await serverFailureOf(async () => (found = await readFetching(request, selection)))
      : undefined;
  found ??= readHeld(request, symbol, selection);
  if (failure && !found?.candles.time.length) throw failure;
  if (!found)
    throw new RangecastError(
      'not_found',
      `The store has ticks of ${symbol}, but no candles. Import some, or pass --file.`,
    );
  if (failure) found.notes.push(offlineNote(failure));
  if (market !== served)
    found.notes.push(
      `The stored ${symbol} is of the market "${market}", so it is not topped up from ${served}.`,
    );
  return { candles: found.candles, interval_ms: selection.intervalMs, source, notes: found.notes };
}
