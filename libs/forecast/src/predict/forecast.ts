import type { Source } from '@rangecast/market-data';
import type { Recipe } from '../options/config.ts';
import type { BySide } from '../sides.ts';
import type { RangeFields } from '../train/metadata.ts';

/** The lower bound, then the upper. */
export type Interval = [number, number];

/** `bias` and the contributions add up to the forecast ratio. */
export interface Explanation {
  bias: number;
  contributions: Record<string, number>;
}

export interface Prediction extends Pick<RangeFields, 'horizon_length' | 'baselines' | 'evidence'> {
  model_version: string;
  recipe: Recipe;
  trained_at: string;
  valid_until: string;
  max_ratio: number;
  min_ratio: number;
  high: number;
  low: number;
  high_interval: Interval;
  low_interval: Interval;
  max_ratio_interval: Interval;
  min_ratio_interval: Interval;
  interval_level: number;
  touch_probability?: number;
  explanation?: BySide<Explanation>;
}

export interface Forecast {
  symbol: string;
  is_trained: true;
  /** When the last closed candle ended. */
  as_of: string;
  close: number;
  interval: string;
  /** True when the candles or a model come from the simulated market. */
  simulated: boolean;
  /** Absent when the caller supplied the candles. */
  source?: Source;
  level?: number;
  /** How many candles give the features their whole look-back. More change nothing. */
  candles_needed: number;
  predictions: Record<string, Prediction>;
  unavailable: Record<string, string>;
  notes: string[];
}
