import { addModels, type Model, type Params, predict, train } from '@rangecast/boost';
import { bestMultiple } from '@rangecast/evaluation';
import type { OnProgress } from '../progress.ts';
import type { HorizonRows } from '../rows/dataset.ts';
import { columnNamed, pickFeatures, sampleWindows, type WindowSample } from '../rows/select.ts';
import { type BySide, bySide } from '../sides.ts';
import { anchorStaircase, scaledBy, timesAnchor } from './anchor-trees.ts';
import type { Fitted } from './fitted.ts';
import type { AnchoredParams, FitPlan } from './plan.ts';
import { type Prior, priorFor, shrink } from './priors.ts';
import { fitUncertainty } from './uncertainty.ts';

/** What the trees may look at: features that mean the same in a calm market as in a wild one. */
const ADJUSTMENT_FEATURES = [
  'hour_of_day',
  'day_of_week',
  'range_surge_fast',
  'range_surge_slow',
  'volume_ratio_20',
  'volume_surprise',
  'rsi_14',
  'channel_position_50',
];

/** A range counts for at most this many times the usual one, so that no single crash shapes a tree. */
const LARGEST_SURPRISE = 3;
/** A difference between the sides is mostly the trend of the day, so it takes this much more evidence. */
const SIDE_PRIOR_FACTOR = 10;
/** Under this weight, a range feature is not worth its staircase. */
const LEAST_WEIGHT = 0.1;
const MAX_BIN = 48;

/** How much of the built-in weekly rhythm this market shows: the slope of its ranges on that rhythm, from 0 to 1. */
function seasonalWeight({ rows, windows }: WindowSample, prior: Prior, priorWindows: number): number {
  const seasonal = columnNamed(rows.features, prior.seasonalFeature);
  const plain = columnNamed(rows.features, prior.plainFeature);
  let [count, sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0, 0];
  for (let row = 0; row < plain.length; row++) {
    const x = Math.log(seasonal[row] / plain[row]);
    const y = Math.log(Math.max(0.1, (rows.high[row] + rows.low[row]) / plain[row]));
    if (!Number.isFinite(x + y)) continue;
    count++;
    sumX += x;
    sumY += y;
    sumXX += x * x;
    sumXY += x * y;
  }
  const slope = (count * sumXY - sumX * sumY) / (count * sumXX - sumX * sumX);
  const weight = shrink(Number.isFinite(slope) ? slope : undefined, windows, 1, priorWindows);
  return weight < LEAST_WEIGHT ? 0 : weight > 1 - LEAST_WEIGHT ? 1 : weight;
}

/**
 * Boosts the share by which the whole range, high plus low, differs from the anchor. Direction cancels in that
 * sum, so it is far less noisy than either side. Every limit is counted in independent windows.
 */
function fitAdjustment(
  { rows, windows }: WindowSample,
  anchor: Float32Array,
  params: AnchoredParams,
  onProgress: OnProgress,
): { model?: Model; xgb_params: Params } {
  const ranges = rows.high.map((high, row) => high + rows.low[row]);
  const usual = bestMultiple(ranges, anchor) || 1;
  const surprises = ranges.map((range, row) =>
    anchor[row] > 0 ? Math.min(LARGEST_SURPRISE, range / anchor[row] / usual) : 1,
  );
  const mean = surprises.reduce((sum, value) => sum + value, 0) / surprises.length || 1;
  const labels = surprises.map((value) => value / mean - 1);
  const variance = labels.reduce((sum, value) => sum + value * value, 0) / labels.length;
  const rowsPerWindow = Math.max(1, labels.length / windows);
  const xgb_params: Params = {
    objective: 'reg:squarederror',
    n_estimators: params.n_estimators,
    max_depth: params.max_depth,
    learning_rate: params.learning_rate,
    min_child_weight: params.min_leaf_windows * rowsPerWindow,
    reg_lambda: params.prior_windows * rowsPerWindow,
    gamma: params.min_split_score * variance * rowsPerWindow,
    max_bin: MAX_BIN,
    base_score: 0,
  };
  if (params.n_estimators === 0 || windows < 2 * params.min_leaf_windows) return { xgb_params };
  return {
    model: train(pickFeatures(rows.features, ADJUSTMENT_FEATURES), labels, xgb_params, { onProgress }),
    xgb_params,
  };
}

function fitMultiples(
  { rows, windows }: WindowSample,
  scale: Float32Array,
  prior: Prior,
  priorWindows: number,
): BySide<number> {
  const own = bySide((side) => bestMultiple(rows[side], scale) ?? prior.median);
  const pooled = shrink((own.high + own.low) / 2, windows, prior.median, priorWindows);
  return bySide((side) => shrink(own[side], windows, pooled, SIDE_PRIOR_FACTOR * priorWindows));
}

/** forecast = multiple × anchor × (1 + adjustment), written out as ordinary trees so that the file stands alone. */
export function fitAnchored(
  all: HorizonRows,
  plan: FitPlan & { params: AnchoredParams },
  onProgress: OnProgress,
): Fitted {
  const { params } = plan;
  const { names } = all.features;
  const prior = priorFor(plan.window.candles);
  const sample = sampleWindows(all, plan.window.candles, [
    prior.seasonalFeature,
    prior.plainFeature,
    ...ADJUSTMENT_FEATURES,
  ]);
  const { features } = sample.rows;

  const weight = seasonalWeight(sample, prior, params.prior_windows);
  const terms = [
    { feature: prior.seasonalFeature, weight },
    { feature: prior.plainFeature, weight: 1 - weight },
  ]
    .filter((term) => term.weight > 0)
    .map((term) => ({ ...term, values: columnNamed(features, term.feature) }))
    .sort((a, b) => b.weight - a.weight);
  const anchor = terms[0].values.map((_, row) =>
    terms.reduce((sum, term) => sum + term.weight * term.values[row], 0),
  );

  const { model: adjustment, xgb_params } = fitAdjustment(sample, anchor, params, onProgress);
  const adjusted = adjustment
    ? predict(adjustment, features).map((share, row) => anchor[row] * (1 + share))
    : anchor;
  const multiple = fitMultiples(sample, adjusted, prior, params.prior_windows);

  const parts = terms.map((term) => scaledBy(anchorStaircase(term.feature, term.values, names), term.weight));
  const boosted = adjustment && timesAnchor(adjustment, terms[0].feature, terms[0].values, names);
  const unitModel = [...parts, ...(boosted ? [boosted] : [])].reduce(addModels);

  const meanMultiple = (multiple.high + multiple.low) / 2;
  const scales = bySide((side) => adjusted.map((value) => value * multiple[side]));
  return {
    models: bySide((side) => scaledBy(unitModel, multiple[side])),
    uncertainty: fitUncertainty(sample, scales, {
      level: plan.interval_level,
      scale: 'forecast',
      priorMultiples: prior.quantiles.map((quantile) => quantile / (meanMultiple || prior.median)),
    }),
    xgb_params,
    anchor: {
      weights: Object.fromEntries(terms.map((term) => [term.feature, term.weight])),
      multiple,
      boosted_trees: boosted ? boosted.trees.offsets.length - 1 : 0,
    },
  };
}
