import { formatDuration } from '@rangecast/notation';
import { fillFromArchive } from '../binance/archive.ts';
import { fillFromRest } from '../binance/fill.ts';
import { BINANCE_BEGINS, binanceIntervalFor, binanceMarket } from '../binance/rest.ts';
import { DAY_MS, floorTo } from '../calendar.ts';
import { fillFromDukascopy } from '../dukascopy/fill.ts';
import { usualTickSpan } from '../load-ticks.ts';
import { Selection } from '../selection.ts';
import type { Candles } from '../series.ts';
import { serverFailureOf } from '../store/offline.ts';
import { storableSymbolOf } from './import.ts';
import { describeStored, openShelf, type StoredSeries } from './list.ts';
import type { AnyRequest } from './load-any.ts';

/** What the store holds afterwards, and how much of it is new. */
export type DownloadSummary = StoredSeries & { added: number; notes: string[] };

async function downloadCandles(request: AnyRequest, symbol: string, name: string): Promise<string[]> {
  const shelf = await openShelf<Candles>(request.home, symbol, name);
  const { span, isOpenEnded } = new Selection(request);
  // With no start given, a symbol that is already stored is brought up to date.
  const start = isOpenEnded ? (shelf.fetched()[0]?.[0] ?? floorTo(span[0], DAY_MS)) : span[0];
  const market = binanceMarket(request.endpoints?.binance_url);
  // This refuses a symbol of another market even when nothing is missing.
  await shelf.update(market, request.signal, () => Promise.resolve());
  const failure = await serverFailureOf(async () => {
    if (market === 'binance-spot')
      await fillFromArchive(shelf, [Math.max(start, BINANCE_BEGINS), span[1]], request);
  });
  await fillFromRest(shelf, [start, span[1]], request);
  return failure ? [`The REST API was used in place of the archive. ${failure.message}`] : [];
}

/** Fills the store with Binance's candles or Dukascopy's ticks. Running it again resumes, and fetches only what is missing. */
export async function downloadData(request: AnyRequest): Promise<DownloadSummary> {
  const symbol = storableSymbolOf(request);
  const name = request.ticks
    ? 'ticks'
    : formatDuration(binanceIntervalFor(new Selection(request).intervalMs));
  const before = await describeStored(request.home, symbol, name);
  const notes = request.ticks
    ? await fillFromDukascopy(await openShelf(request.home, symbol, name), usualTickSpan(request), request)
    : await downloadCandles(request, symbol, name);
  const after = await describeStored(request.home, symbol, name);
  return { ...after, added: after.rows - before.rows, notes };
}
