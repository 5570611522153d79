import { intervalMs } from '@rangecast/notation';
import type { Span } from '../calendar.ts';
import type { TickRequest } from '../request.ts';
import type { Candles } from '../series.ts';
import type { Shelf } from '../store/shelf.ts';
import { outside } from '../store/spans.ts';
import { BinanceClient, binanceMarket } from './rest.ts';

/** Fetches over REST whatever the shelf lacks of a span, storing each page as it comes. */
export async function fillFromRest(
  shelf: Shelf<Candles>,
  [from, to]: Span,
  request: TickRequest,
): Promise<void> {
  const { signal, onProgress, endpoints: { binance_url } = {} } = request;
  const client = new BinanceClient(shelf.symbol, binance_url, request);
  let next = from;
  while (outside(shelf.fetched(), [next, to]).length > 0) {
    await shelf.update(binanceMarket(binance_url), signal, async (add) => {
      // Another process may have fetched it while this one waited for the lock.
      const [missing] = outside(shelf.fetched(), [next, to]);
      if (!missing) return;
      const { candles, knownTo, hasMore } = await client.page(intervalMs(shelf.name), missing);
      if (knownTo > missing[0])
        await add({ rows: candles, fetched: [[missing[0], knownTo]], onConflict: 'keep' });
      next = hasMore ? knownTo : missing[1];
    });
    onProgress?.((next - from) / (to - from), `${shelf.symbol} from Binance`);
  }
}
