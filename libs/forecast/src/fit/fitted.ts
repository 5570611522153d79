import { type Model, type Params, predict } from '@rangecast/boost';
import type { FeatureColumns } from '@rangecast/features';
import { type BySide, bySide } from '../sides.ts';
import { type Bounds, intervalBounds, scaleOf, type Uncertainty } from './uncertainty.ts';

export interface AnchorSummary {
  /** The weight of each range feature in the anchor. */
  weights: Record<string, number>;
  multiple: BySide<number>;
  boosted_trees: number;
}

/** What a recipe makes of a set of rows. */
export interface Fitted {
  models: BySide<Model>;
  uncertainty: Uncertainty;
  xgb_params: Params;
  anchor?: AnchorSummary;
}

export interface SideForecast extends Bounds {
  forecast: Float32Array;
  scale: Float32Array;
}

export function withIntervals(
  uncertainty: Uncertainty,
  features: FeatureColumns,
  forecast: Float32Array,
): SideForecast {
  const scale = scaleOf(uncertainty, features, forecast);
  return { forecast, scale, ...intervalBounds(uncertainty, scale, forecast) };
}

export function forecastRows(
  { models, uncertainty }: Fitted,
  features: FeatureColumns,
): BySide<SideForecast> {
  return bySide((side) => withIntervals(uncertainty, features, predict(models[side], features)));
}
