import { intervalMs } from '@rangecast/notation';
import type { Span } from '../calendar.ts';
import type { TickRequest } from '../request.ts';
import type { Candles } from '../series.ts';
import type { Shelf } from '../store/shelf.ts';
import { outside } from '../store/spans.ts';
import { BinanceClient, binanceMarket, PAGE_ROWS } from './rest.ts';

/** Fetches over REST what a shelf lacks, and stores each page as it comes. */
export class RestFiller {
  private readonly client: BinanceClient;
  private readonly market: string;
  private readonly stepMs: number;

  constructor(
    private readonly shelf: Shelf<Candles>,
    private readonly request: TickRequest,
  ) {
    this.client = new BinanceClient(shelf.symbol, request.endpoints?.binance_url, request);
    this.market = binanceMarket(request.endpoints?.binance_url);
    this.stepMs = intervalMs(shelf.name);
  }

  async fill([from, to]: Span): Promise<void> {
    const { shelf, request } = this;
    for (let next = from; outside(shelf.fetched(), [next, to]).length > 0;) {
      await shelf.update(this.market, request.signal, async (add) => {
        // Another process may have fetched it while this one waited for the lock.
        const [missing] = outside(shelf.fetched(), [next, to]);
        if (!missing) return;
        const { candles, known, hasMore } = await this.client.page(this.stepMs, missing[1], missing[0]);
        if (known[1] > known[0]) await add({ rows: candles, fetched: [known], onConflict: 'keep' });
        next = hasMore ? known[1] : missing[1];
      });
      request.onProgress?.((next - from) / (to - from), `${shelf.symbol} from Binance`);
    }
  }

  /** How far back the shelf is complete from `time`. */
  completeFrom(time: number): number {
    return this.shelf.fetched().find(([from, to]) => from <= time && time <= to)?.[0] ?? time;
  }

  /** Fetches up to `count` candles from before `end`, however far back they lie. Returns how far it reached: 0 at the listing. */
  async fillBefore(end: number, count: number): Promise<number> {
    const { shelf, request } = this;
    while (count > 0 && end > 0) {
      const [hole = [end, end]] = outside(shelf.fetched(), [0, end]).filter(([, to]) => to === end);
      // Asking for the latest candles could bring stored ones again, where those are near.
      if (end - hole[0] <= PAGE_ROWS * this.stepMs) {
        await this.fill(hole);
        return this.completeFrom(hole[0]);
      }
      await shelf.update(this.market, request.signal, async (add) => {
        if (this.completeFrom(end) < end) return;
        const { candles, known } = await this.client.page(
          this.stepMs,
          end,
          undefined,
          Math.min(count, PAGE_ROWS),
        );
        await add({ rows: candles, fetched: [known], onConflict: 'keep' });
        [end, count] = [known[0], count - candles.time.length];
      });
    }
    return this.completeFrom(end);
  }
}
