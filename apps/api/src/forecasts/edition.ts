import type { Forecast, Forecaster, PredictOptions } from '@rangecast/forecast';
import type { LoadedCandles } from '@rangecast/market-data';
import { LRUCache } from 'lru-cache';

export interface Published {
  forecast: Forecast;
  /** The forecast as JSON. */
  bytes: Uint8Array<ArrayBuffer>;
}

export type Extras = Pick<PredictOptions, 'explain' | 'level'>;

const VARIANTS_KEPT = 16;

/** The forecast of one set of models from one candle, computed and serialised once for all callers. */
export class Edition {
  private readonly variants = new LRUCache<string, Promise<Published>>({ max: VARIANTS_KEPT });

  constructor(
    private readonly forecaster: Forecaster,
    private readonly candles: LoadedCandles,
  ) {}

  with({ explain = false, level }: Extras = {}): Promise<Published> {
    const key = `${explain} ${level}`;
    let variant = this.variants.get(key);
    if (!variant) {
      variant = this.forecaster
        .predictLoaded(this.candles, { explain, level })
        .then((forecast) => ({ forecast, bytes: new TextEncoder().encode(JSON.stringify(forecast)) }));
      this.variants.set(key, variant);
    }
    return variant;
  }
}
