import { asRangecastError, RangecastError } from '@rangecast/errors';
import { formatDuration } from '@rangecast/notation';
import { fillFromArchive } from '../binance/archive.ts';
import { RestFiller } from '../binance/fill.ts';
import { binanceIntervalFor, binanceMarket } from '../binance/rest.ts';
import { DAY_MS, floorTo } from '../calendar.ts';
import { fillFromDukascopy } from '../dukascopy/fill.ts';
import { usualTickSpan } from '../load-ticks.ts';
import { counted } from '../read/reading.ts';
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
    if (market === 'binance-spot') await fillFromArchive(shelf, [start, span[1]], request);
  });
  await new RestFiller(shelf, request).fill([start, span[1]]);
  return failure ? [`The REST API was used in place of the archive. ${failure.message}`] : [];
}

/** Fills the store with Binance's candles or Dukascopy's ticks. Running it again resumes, and fetches only what is missing. */
export async function downloadData(request: AnyRequest): Promise<DownloadSummary> {
  const symbol = storableSymbolOf(request);
  const name = request.ticks
    ? 'ticks'
    : formatDuration(binanceIntervalFor(new Selection(request).intervalMs));
  const before = await describeStored(request.home, symbol, name);
  const fetching = request.ticks
    ? fillFromDukascopy(await openShelf(request.home, symbol, name), usualTickSpan(request), request)
    : downloadCandles(request, symbol, name);
  const outcome = await fetching.catch(asRangecastError);
  const after = await describeStored(request.home, symbol, name);
  const added = after.rows - before.rows;
  if (Array.isArray(outcome)) return { ...after, added, notes: outcome };
  const { code, message, details } = outcome;
  throw added > 0
    ? new RangecastError(code, `${message} The store keeps ${counted(added, 'new row')}.`, { details })
    : outcome;
}
