import type { Forecast, Prediction } from '../predict/forecast.ts';

/** One horizon of one forecast, with what it takes to score and to reproduce it. */
export interface Entry
  extends
    Pick<Forecast, 'as_of' | 'close' | 'interval'>,
    Pick<
      Prediction,
      | 'model_version'
      | 'horizon_length'
      | 'valid_until'
      | 'max_ratio'
      | 'min_ratio'
      | 'high'
      | 'low'
      | 'high_interval'
      | 'low_interval'
      | 'interval_level'
    > {
  horizon: string;
}

export function entryOf(
  { as_of, close, interval }: Pick<Forecast, 'as_of' | 'close' | 'interval'>,
  horizon: string,
  prediction: Prediction,
): Entry {
  const { model_version, horizon_length, valid_until, max_ratio, min_ratio, high, low } = prediction;
  const { high_interval, low_interval, interval_level } = prediction;
  return {
    as_of,
    horizon,
    model_version,
    interval,
    horizon_length,
    valid_until,
    close,
    max_ratio,
    min_ratio,
    high,
    low,
    high_interval,
    low_interval,
    interval_level,
  };
}
