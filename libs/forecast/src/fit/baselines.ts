import { bestMultiple, median } from '@rangecast/evaluation';
import type { FeatureColumns } from '@rangecast/features';
import type { HorizonRows } from '../rows/dataset.ts';
import { columnNamed } from '../rows/select.ts';
import { type BySide, bySide } from '../sides.ts';

export const ATR_FEATURE = 'atr_50';

export type ByBaseline<Value> = Record<'median' | 'atr', Value>;

/** The constant of the `median` baseline, and the multiple of ATR(50) of the `atr` baseline. */
export type BaselineFit = ByBaseline<BySide<number>>;

export function fitBaselines(rows: HorizonRows): BaselineFit {
  const atr = columnNamed(rows.features, ATR_FEATURE);
  return {
    median: bySide((side) => median(rows[side])),
    atr: bySide((side) => bestMultiple(rows[side], atr) ?? 0),
  };
}

export function forecastBaselines(
  fit: BaselineFit,
  features: FeatureColumns,
): ByBaseline<BySide<Float32Array>> {
  const atr = columnNamed(features, ATR_FEATURE);
  return {
    median: bySide((side) => new Float32Array(atr.length).fill(fit.median[side])),
    atr: bySide((side) => atr.map((range) => range * fit.atr[side])),
  };
}
