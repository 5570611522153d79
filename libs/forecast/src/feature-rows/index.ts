import { RangecastError } from '@rangecast/errors';
import { type CandleColumns, LOOKBACK, WARM_UP } from '@rangecast/features';
import { loadCandles, usualStep } from '@rangecast/market-data';
import type { SourceOptions } from '@rangecast/market-data/options';
import type { Surroundings } from '../context.ts';
import { type Settings, settingsFor } from '../options/config.ts';
import { windowsFor } from '../options/plans.ts';
import { buildDataset } from '../rows/dataset.ts';
import { sourceOf } from '../rows/request.ts';
import { countBelow } from '../rows/select.ts';
import { SIDES } from '../sides.ts';

/** `time`, then each feature, then each horizon's two targets, which are NaN where the future is unknown. */
export type FeatureRows = Record<string, Float64Array | Float32Array> & { time: Float64Array };

/** `complete` has the columns that are known to hold no NaN. */
export function featureRows(
  candles: CandleColumns,
  settings: Settings,
  intervalMs = usualStep(candles.time),
  from = -Infinity,
): { rows: FeatureRows; complete: Set<unknown> } {
  const first = Math.max(WARM_UP, countBelow(candles.time, from));
  if (candles.time.length <= first)
    throw new RangecastError(
      'insufficient_data',
      `Insufficient data: found no candle past the warm-up of ${WARM_UP}. Use more history.`,
    );
  const set = { volume: candles.volume !== null, lags: settings.lags };
  const { time, features, finite, targets } = buildDataset(
    candles,
    first,
    set,
    windowsFor(settings, 'all'),
    intervalMs,
  );
  const rows: FeatureRows = { time };
  features.names.forEach((name, column) => (rows[name] = features.columns[column]));
  for (const [horizon, sides] of Object.entries(targets))
    for (const side of SIDES) rows[`${horizon}_${side}`] = sides[side];
  return { rows, complete: new Set(finite.includes(0) ? [] : features.columns) };
}

export async function loadFeatureRows(
  symbol: string | undefined,
  options: SourceOptions,
  surroundings: Surroundings,
): Promise<{ rows: FeatureRows; notes: string[]; simulated: boolean }> {
  const { candles, interval_ms, notes, source } = await loadCandles({
    ...sourceOf(symbol, options, surroundings),
    before: LOOKBACK,
  });
  const from = options.from ? Date.parse(options.from) : undefined;
  return {
    rows: featureRows(candles, settingsFor(surroundings.config, symbol), interval_ms, from).rows,
    notes,
    simulated: source.simulated,
  };
}
