import { asRangecastError, RangecastError } from '@rangecast/errors';
import type { Forecaster } from '@rangecast/forecast';
import type { LoadedCandles } from '@rangecast/market-data';

/** One attempt to load the newest candles, which every caller shares until it expires. */
export interface Attempt {
  interval: string;
  candles: Promise<LoadedCandles>;
  /** Infinity while it is under way. */
  expiresAt: number;
  hasFailed: boolean;
}

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 10_000;
const PATIENCE_MS = 10_000;

export const closeOfLast = ({ candles, interval_ms }: LoadedCandles): number =>
  (candles.time.at(-1) ?? 0) + interval_ms;

/** Asks for a symbol's candles once for each that closes, and at widening pauses while one is late or missing. */
export class CandleFeed {
  private attempt: Attempt | undefined;
  private misses = 0;

  constructor(private readonly now: () => number) {}

  latest(forecaster: Forecaster, interval: string): Attempt {
    if (this.attempt?.interval === interval && this.now() < this.attempt.expiresAt) return this.attempt;
    const attempt = { interval, candles: this.load(forecaster), expiresAt: Infinity, hasFailed: false };
    attempt.candles.then(
      (loaded) => (attempt.expiresAt = this.expiryOf(loaded)),
      () => Object.assign(attempt, { expiresAt: this.nextRetry(), hasFailed: true }),
    );
    return (this.attempt = attempt);
  }

  /** A new model means that a training has just found data, so a failure is no longer worth repeating. */
  forgetFailure(): void {
    if (this.attempt?.hasFailed) this.attempt = undefined;
  }

  private async load(forecaster: Forecaster): Promise<LoadedCandles> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    try {
      return await forecaster.loadCandles({}, signal);
    } catch (thrown) {
      if (!signal.aborted) throw asRangecastError(thrown);
      throw new RangecastError(
        'exchange_unreachable',
        `The newest candles of ${forecaster.symbol} did not arrive within ${PATIENCE_MS / 1000} s. Check the network, then try again.`,
      );
    }
  }

  private nextRetry(): number {
    return this.now() + Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.misses++);
  }

  /** Never past the next close, at which late candles may become stale ones. */
  private expiryOf(loaded: LoadedCandles): number {
    const asOf = closeOfLast(loaded);
    const overdue = Math.max(0, Math.floor((this.now() - asOf) / loaded.interval_ms));
    const nextClose = asOf + (overdue + 1) * loaded.interval_ms;
    if (overdue > 0) return Math.min(nextClose, this.nextRetry());
    this.misses = 0;
    return nextClose;
  }
}
