import { parseOptions } from '@rangecast/errors';
import { featureRows } from '@rangecast/forecast/feature-rows';
import { type ForecastConfig, forecastConfigSchema, settingsFor } from '@rangecast/forecast/options';
import { candlesFrom } from '@rangecast/market-data';
import type { Table } from 'apache-arrow';

export type FeatureOptions = Pick<ForecastConfig, 'lags' | 'horizons' | 'include_current_candle'>;

/**
 * The rows that `rangecast features` writes, as an Arrow table. `candles` are rows as objects or Binance arrays,
 * an object of columns, or an Arrow table.
 */
export async function computeFeatures(candles: unknown, options: FeatureOptions = {}): Promise<Table> {
  const settings = settingsFor(parseOptions(forecastConfigSchema, options));
  const { toArrow } = await import('@rangecast/market-data/arrow');
  const { rows, complete } = featureRows(candlesFrom(candles), settings);
  return toArrow(rows, complete);
}
