// https://github.com/binance/binance-public-data

import { createHash } from 'node:crypto';
import { RangecastError } from '@rangecast/errors';
import { formatInstant, intervalMs } from '@rangecast/notation';
import { DAY_MS, dayOf, monthOf, type Span } from '../calendar.ts';
import { get, urlUnder } from '../http.ts';
import { memoryInput } from '../read/inputs.ts';
import { readSeries } from '../read/read-files.ts';
import { Reading } from '../read/reading.ts';
import { withoutPlaces } from '../read/tidy.ts';
import type { TickRequest } from '../request.ts';
import { type Candles, viewSpan } from '../series.ts';
import type { Shelf } from '../store/shelf.ts';
import { outside, stretchesOf } from '../store/spans.ts';

const ARCHIVE_URL = 'https://data.binance.vision';
const ARCHIVE_BEGINS = Date.UTC(2017, 6);
/** A month's file appears on the next month's first Monday. Until then there are only its days. */
const MONTHLY_DELAY_MS = 14 * DAY_MS;

async function download(url: URL, request: TickRequest): Promise<Buffer | undefined> {
  const { status, body } = await get("Binance's archive", url, 'Check the network.', request);
  if (status === 200 || status === 404) return status === 200 ? body : undefined;
  throw new RangecastError('exchange_refused', `Binance's archive answered ${status}. Try again later.`);
}

/** A month's or a day's candles, or undefined if the archive has no such file. */
async function archivedCandles(
  { symbol, name }: Shelf<Candles>,
  period: Span,
  request: TickRequest,
): Promise<Candles | undefined> {
  const isDay = period[1] - period[0] === DAY_MS;
  const file = `${symbol}-${name}-${formatInstant(period[0]).slice(0, isDay ? 10 : 7)}.zip`;
  const path = ['data', 'spot', isDay ? 'daily' : 'monthly', 'klines', symbol, name, file]
    .map(encodeURIComponent)
    .join('/');
  const base = request.endpoints?.archive_url ?? ARCHIVE_URL;
  const checksum = await download(urlUnder(base, `${path}.CHECKSUM`), request);
  const zip = checksum && (await download(urlUnder(base, path), request));
  if (!zip) return undefined;
  if (createHash('sha256').update(zip).digest('hex') !== checksum.toString('latin1', 0, 64).toLowerCase())
    throw new RangecastError(
      'invalid_data',
      `${file} does not match its checksum, so it was not stored. Run the download again to resume from it.`,
    );
  // A row that is left out becomes a gap, which REST is then asked about.
  const reading = new Reading({ signal: request.signal, skip_invalid: true, duplicates: 'last' });
  const { rows } = await readSeries([memoryInput(file, zip)], reading, 'candles');
  return viewSpan(withoutPlaces<Candles>(rows), ...period);
}

/** Stores each whole month, or else whole day, of the span that the shelf has nothing of. */
export async function fillFromArchive(
  shelf: Shelf<Candles>,
  [from, to]: Span,
  request: TickRequest,
): Promise<void> {
  const { signal, onProgress, now = Date.now() } = request;
  const isWanted = ([start, end]: Span): boolean => {
    const [missing] = outside(shelf.fetched(), [start, end]);
    return start >= from && end <= to && missing?.[0] === start && missing[1] === end;
  };
  const store = (period: Span): Promise<void> =>
    shelf.update('binance-spot', signal, async (add) => {
      onProgress?.(
        (period[0] - from) / (to - from),
        `${shelf.symbol} ${formatInstant(period[0]).slice(0, 10)}`,
      );
      const rows = isWanted(period) && (await archivedCandles(shelf, period, request));
      if (rows)
        await add({ rows, fetched: stretchesOf(rows.time, intervalMs(shelf.name)), onConflict: 'keep' });
    });
  for (let month = monthOf(Math.max(from, ARCHIVE_BEGINS)); month[0] < to; month = monthOf(month[1])) {
    if (outside(shelf.fetched(), month).length === 0) continue;
    if (isWanted(month)) {
      await store(month);
      if (month[1] < now - MONTHLY_DELAY_MS) continue;
    }
    for (let day = dayOf(month[0]); day[0] < month[1]; day = dayOf(day[1]))
      if (isWanted(day)) await store(day);
  }
}
