import { parseOptions, RangecastError } from '@rangecast/errors';
import { LOOKBACK, sliceCandles, WARM_UP } from '@rangecast/features';
import {
  type Candles,
  candlesFrom,
  loadCandles,
  type LoadedCandles,
  usualStep,
} from '@rangecast/market-data';
import type { SourceOptions } from '@rangecast/market-data/options';
import { formatDuration, formatInstant, intervalMs } from '@rangecast/notation';
import { listSlots, liveStamp } from '@rangecast/registry';
import type { Surroundings } from '../context.ts';
import { type PredictOptions, predictOptionsSchema, settingsFor } from '../options/index.ts';
import { sourceOf } from '../rows/request.ts';
import { countBelow } from '../rows/select.ts';
import type { Forecast } from './forecast.ts';
import { forecastCandles } from './forecast-candles.ts';
import { loadModelSet, type ModelSet } from './model-set.ts';

/** An exchange can be late with one candle. Once the next is due as well, the data is stale. */
const STALE_CANDLES = 2;

function checkInterval({ time }: Candles, { interval }: ModelSet): void {
  const usual = usualStep(time.subarray(-LOOKBACK));
  if (time.length > WARM_UP && usual !== intervalMs(interval))
    throw new RangecastError(
      'invalid_data',
      `The candles are ${formatDuration(usual)} apart, and the models were trained on ${interval} candles. Supply those.`,
    );
}

/** Serves one symbol's models: the live ones, following each change by any process, or else one version. */
export class Forecaster {
  /** How many closed candles give the features their whole look-back. */
  readonly candlesNeeded = LOOKBACK;
  /** Text that changes when another version goes live. It is cheap enough to call on every request. */
  readonly stamp: () => string;
  private readonly slots: string[];
  private loaded: { stamp: string; models: Promise<ModelSet> } | undefined;

  constructor(
    readonly symbol: string,
    private readonly surroundings: Surroundings,
    private readonly version?: string,
  ) {
    const { home, config } = surroundings;
    this.slots = [
      ...new Set([...Object.keys(settingsFor(config, symbol).horizons), ...listSlots(home, symbol)]),
    ];
    this.stamp = liveStamp(home, symbol, this.slots);
  }

  /** Rejects with `not_trained` when no horizon has a model. */
  models(): Promise<ModelSet> {
    const stamp = this.stamp();
    if (this.loaded?.stamp === stamp) return this.loaded.models;
    // Horizons go live one by one, so each load waits for the last and reads only what has changed since.
    const models = Promise.resolve(this.loaded?.models)
      .catch(() => undefined)
      .then((earlier) =>
        loadModelSet(this.surroundings.home, this.symbol, this.slots, this.version, earlier),
      );
    this.loaded = { stamp, models };
    // A failure is not kept: the file may be restored, or a rejection may come to explain the absence.
    models.catch(() => (this.loaded = undefined));
    return models;
  }

  /**
   * Forecasts from the caller's own candles: rows as objects or Binance arrays, an object of columns, or an
   * Arrow table. A last candle that has not closed yet is left out.
   */
  async predict(candles: unknown, options: PredictOptions = {}): Promise<Forecast> {
    const checked = parseOptions(predictOptionsSchema, options);
    const models = await this.models();
    const all = candlesFrom(candles);
    checkInterval(all, models);
    const closed = countBelow(all.time, this.surroundings.now() - intervalMs(models.interval) + 1);
    if (closed < all.time.length - 2)
      throw new RangecastError(
        'invalid_data',
        `The candles run into the future, to ${formatInstant(all.time.at(-1))}. Give their open times in UTC.`,
      );
    return forecastCandles(this.symbol, models, sliceCandles(all, 0, closed), checked);
  }

  /** Loads the candles for a forecast. With neither a file nor an end, they must reach the present. */
  async loadCandles(options: SourceOptions = {}, signal?: AbortSignal): Promise<LoadedCandles> {
    const { interval } = await this.models();
    if (options.interval && intervalMs(options.interval) !== intervalMs(interval))
      throw new RangecastError(
        'invalid_input',
        `The ${this.symbol} models were trained on ${interval} candles, not ${options.interval}.`,
      );
    const source = sourceOf(this.symbol, { ...options, interval }, this.surroundings);
    const loaded = await loadCandles({ ...source, count: LOOKBACK, before: LOOKBACK, signal });
    const asOf = (loaded.candles.time.at(-1) ?? Infinity) + loaded.interval_ms;
    if (options.file?.length || options.to || source.now! - asOf < STALE_CANDLES * loaded.interval_ms)
      return loaded;
    const found = `The newest candle of ${this.symbol} closed at ${formatInstant(asOf)}, too long ago for a current forecast.`;
    const advice = 'Bring the data up to date, or pass --at to forecast from that time.';
    throw new RangecastError('stale_data', [found, ...loaded.notes, advice].join(' '), {
      details: { as_of: formatInstant(asOf) },
    });
  }

  /** Forecasts from what `loadCandles` gave, which a server can keep until the next candle closes. */
  async predictLoaded(
    { candles, source, notes }: LoadedCandles,
    options: PredictOptions = {},
  ): Promise<Forecast> {
    const forecast = await forecastCandles(this.symbol, await this.models(), candles, options, source);
    return { ...forecast, notes: [...notes, ...forecast.notes] };
  }
}
