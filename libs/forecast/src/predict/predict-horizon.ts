import { contributions, type Model, predictRow } from '@rangecast/boost';
import { candlesAhead, type FeatureColumns } from '@rangecast/features';
import { formatInstant, intervalMs } from '@rangecast/notation';
import { withIntervals } from '../fit/fitted.ts';
import { reachProbability } from '../fit/uncertainty.ts';
import type { PredictOptions } from '../options/index.ts';
import { type BySide, bySide } from '../sides.ts';
import type { Explanation, Prediction } from './forecast.ts';
import type { ServedModel } from './served-model.ts';

/** The last closed candle, and its one row of features. */
export interface Moment {
  asOf: number;
  close: number;
  features: FeatureColumns;
}

async function forecastRatios(
  served: ServedModel,
  features: FeatureColumns,
  runtime = 'wasm',
): Promise<BySide<number>> {
  const row = Float32Array.from(features.columns, (column) => column[0]);
  if (runtime === 'wasm') return bySide((side) => predictRow(served.models[side], row));
  const { runOnnx } = await import('@rangecast/onnx/runtime');
  const run = async (role: string): Promise<number> =>
    (await runOnnx(await served.readRole(role), features))[0];
  return { high: await run('high_onnx'), low: await run('low_onnx') };
}

function explain(model: Model, features: FeatureColumns): Explanation {
  const values = contributions(model, features);
  const shares = features.names.map((name, column): [string, number] => [name, values[column]]);
  shares.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  return { bias: values[shares.length], contributions: Object.fromEntries(shares) };
}

export async function predictHorizon(
  served: ServedModel,
  { asOf, close, features }: Moment,
  options: PredictOptions,
): Promise<Prediction> {
  const { metadata } = served;
  const { model_version, recipe, trained_at, horizon_length, uncertainty, include_current_candle } = metadata;
  const ratios = await forecastRatios(served, features, options.runtime);
  const { high, low } = bySide((side) => withIntervals(uncertainty, features, Float32Array.of(ratios[side])));
  const above = (ratio: number): number => close * (1 + ratio);
  const below = (ratio: number): number => close * Math.max(0, 1 - ratio);
  const touch = (price: number): number =>
    price === close
      ? 1
      : reachProbability(uncertainty, (price > close ? high : low).scale[0], Math.abs(price / close - 1));
  const ahead = candlesAhead({ candles: metadata.horizon_candles, include_current_candle });
  return {
    model_version,
    recipe,
    trained_at,
    horizon_length,
    valid_until: formatInstant(asOf + ahead * intervalMs(metadata.interval)),
    max_ratio: ratios.high,
    min_ratio: ratios.low,
    high: above(ratios.high),
    low: below(ratios.low),
    high_interval: [above(high.lower[0]), above(high.upper[0])],
    low_interval: [below(low.upper[0]), below(low.lower[0])],
    max_ratio_interval: [high.lower[0], high.upper[0]],
    min_ratio_interval: [low.lower[0], low.upper[0]],
    interval_level: uncertainty.level,
    ...(options.level !== undefined && { touch_probability: touch(options.level) }),
    ...(options.explain && { explanation: bySide((side) => explain(served.models[side], features)) }),
    baselines: metadata.baselines,
    evidence: metadata.evidence,
  };
}
