import { RangecastError } from '@rangecast/errors';
import {
  type CandleColumns,
  computeFeatures,
  type FeatureColumns,
  type FeatureSet,
  LOOKBACK,
  sliceCandles,
  unbrokenRuns,
  WARM_UP,
} from '@rangecast/features';
import type { Source } from '@rangecast/market-data';
import { formatInstant, intervalMs } from '@rangecast/notation';
import type { PredictOptions } from '../options/index.ts';
import type { Forecast } from './forecast.ts';
import type { ModelSet } from './model-set.ts';
import { predictHorizon } from './predict-horizon.ts';

/** A gap this many candles back still weighs on the fast averages. */
const RECENT_CANDLES = 288;

function notesOn({ time }: CandleColumns, interval: number): string[] {
  const notes: string[] = [];
  if (time.length < LOOKBACK)
    notes.push(`The slow features saw ${time.length} of the ${LOOKBACK} candles that they look back on.`);
  const recent = time.subarray(-RECENT_CANDLES);
  const beforeGap = unbrokenRuns(recent, interval).subarray(0, -1).lastIndexOf(0);
  if (beforeGap >= 0)
    notes.push(
      `A gap in the candles ended recently, at ${formatInstant(recent[beforeGap + 1])}. Indicators run over the candles that exist.`,
    );
  return notes;
}

function lastRow(symbol: string, candles: CandleColumns, set: FeatureSet, interval: number): FeatureColumns {
  if (set.volume && !candles.volume)
    throw new RangecastError(
      'feature_mismatch',
      `The ${symbol} models use volume, and these candles have none. Supply it, or train on candles without it.`,
    );
  const features = computeFeatures(candles, set, interval, candles.time.length - 1);
  const missing = features.names.find((_, column) => !Number.isFinite(features.columns[column][0]));
  if (missing)
    throw new RangecastError(
      'insufficient_data',
      `Insufficient data: ${missing} cannot be computed from these ${candles.time.length} candles. Supply ${LOOKBACK}.`,
    );
  return features;
}

/** Forecasts from the last of `closed`, which must have the models' interval. */
export async function forecastCandles(
  symbol: string,
  { served, unavailable, interval }: ModelSet,
  closed: CandleColumns,
  options: PredictOptions,
  source?: Source,
): Promise<Forecast> {
  const candles = sliceCandles(closed, -LOOKBACK);
  if (candles.time.length <= WARM_UP)
    throw new RangecastError(
      'insufficient_data',
      `Insufficient data: found ${candles.time.length} closed candles of ${symbol}; a forecast needs ${LOOKBACK}, and at the very least ${WARM_UP + 1}.`,
      { details: { candles_needed: LOOKBACK } },
    );
  const asOf = candles.time.at(-1) + intervalMs(interval);
  const close = candles.close.at(-1);
  const notes = notesOn(candles, intervalMs(interval));
  const metadata = Object.values(served).map((model) => model.metadata);
  if (metadata.some(({ time_range }) => Date.parse(time_range.to) > asOf))
    notes.push(
      'The models were trained on candles later than this forecast, so it says nothing of their skill.',
    );

  const rows = new Map<string, FeatureColumns>();
  const predictions: Forecast['predictions'] = {};
  for (const [horizon, model] of Object.entries(served)) {
    const key = JSON.stringify(model.metadata.feature_set);
    const features =
      rows.get(key) ?? lastRow(symbol, candles, model.metadata.feature_set, intervalMs(interval));
    rows.set(key, features);
    predictions[horizon] = await predictHorizon(model, { asOf, close, features }, options);
  }
  return {
    symbol,
    is_trained: true,
    as_of: formatInstant(asOf),
    close,
    interval,
    simulated: Boolean(source?.simulated) || metadata.some((one) => one.source.simulated),
    ...(source && { source }),
    ...(options.level !== undefined && { level: options.level }),
    candles_needed: LOOKBACK,
    predictions,
    unavailable,
    notes,
  };
}
