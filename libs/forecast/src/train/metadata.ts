import type { Params } from '@rangecast/boost';
import type { RowRange } from '@rangecast/evaluation';
import { candlesAhead, FEATURES_VERSION, type FeatureSet } from '@rangecast/features';
import type { Source } from '@rangecast/market-data';
import { formatDuration, formatInstant } from '@rangecast/notation';
import type { StoredMetadata } from '@rangecast/registry';
import type { BaselineFit } from '../fit/baselines.ts';
import type { HorizonFit } from '../fit/fit-horizon.ts';
import type { AnchorSummary } from '../fit/fitted.ts';
import type { FitPlan, Thresholds } from '../fit/plan.ts';
import type { Scores } from '../fit/score.ts';
import type { Uncertainty } from '../fit/uncertainty.ts';
import type { Recipe, Samples } from '../options/config.ts';
import type { DataGap, LoadedDataset } from '../rows/load.ts';
import type { BySide } from '../sides.ts';
import type { SymbolData } from './load-symbol.ts';

/** From the open of the first row's candle to the close of the last candle in the last row's target. */
export interface TimeRange {
  from: string;
  to: string;
}

export interface RangeFields extends Pick<HorizonFit, 'baselines' | 'evidence'> {
  kind: 'range';
  symbol: string;
  horizon: string;
  horizon_candles: number;
  horizon_length: string;
  interval: string;
  include_current_candle: boolean;
  recipe: Recipe;
  trained_at: string;
  source: Source;
  requested_samples: Samples;
  samples: number;
  train_samples: number;
  validation_samples: number;
  test_samples: number;
  /** The rows that the saved model was fitted on. */
  fitted_samples: number;
  /** `holdout_fit` when the saved model was fitted again on all rows after scoring. */
  metrics_describe: 'saved_model' | 'holdout_fit';
  metrics: Scores & { train_samples: number; test_samples: number };
  validation_metrics: Scores;
  thresholds: Thresholds;
  baseline_fit: BaselineFit;
  uncertainty: Uncertainty & { coverage: BySide<number> };
  importance: BySide<Record<string, number>>;
  features: string[];
  feature_set: FeatureSet & { version: number };
  xgb_params: Params;
  anchor?: AnchorSummary & { params: FitPlan['params'] };
  tuned_until?: string;
  time_range: TimeRange & Record<'train' | 'validation' | 'test', TimeRange>;
  data: { candles: number; gap_count: number; gaps: DataGap[]; dropped_rows: DroppedRows };
  notes: string[];
}

export type RangeMetadata = StoredMetadata<RangeFields>;

interface DroppedRows {
  not_finite: number;
  target_spans_gap: number;
  future_unknown: number;
}

/** One horizon of one training, from its rows to its scores. */
export interface TrainedHorizon {
  horizon: string;
  usable: Int32Array;
  plan: FitPlan;
  fit: HorizonFit;
  tuned_until?: string;
  notes: string[];
}

/** Keeps the file small for markets that close every night. `data check` lists them all. */
const LISTED_GAPS = 1000;

function countDropped({ finite }: LoadedDataset['dataset'], usable: Int32Array, ahead: number): DroppedRows {
  const countFinite = (start: number): number =>
    finite.subarray(start, finite.length - ahead).reduce((sum, one) => sum + one, 0);
  return {
    not_finite: finite.length - ahead - countFinite(0),
    target_spans_gap: countFinite(usable[0]) - usable.length,
    future_unknown: ahead,
  };
}

export function describeModel(
  { symbol, job, loaded }: SymbolData,
  { horizon, usable, plan, fit, tuned_until, notes }: TrainedHorizon,
  importance: RangeFields['importance'],
  trained_at: string,
): RangeFields {
  const { dataset, interval_ms } = loaded;
  const { split, fitted } = fit;
  const ahead = candlesAhead(plan.window);
  const count = ([start, end]: RowRange): number => end - start;
  const timeRange = ([start, end]: RowRange): TimeRange => ({
    from: formatInstant(dataset.time[usable[start]]),
    to: formatInstant(dataset.time[usable[end - 1] + ahead] + interval_ms),
  });
  const [train_samples, validation_samples, test_samples] = [split.train, split.validation, split.test].map(
    count,
  );
  const time_range = timeRange([0, usable.length]);
  const gaps = loaded.gaps.filter(({ from }) => from > time_range.from);
  return {
    kind: 'range',
    symbol,
    horizon,
    horizon_candles: plan.window.candles,
    horizon_length: formatDuration(plan.window.candles * interval_ms),
    interval: formatDuration(interval_ms),
    include_current_candle: plan.window.include_current_candle,
    recipe: plan.recipe,
    trained_at,
    source: loaded.source,
    requested_samples: job.samples,
    samples: train_samples + validation_samples + test_samples,
    train_samples,
    validation_samples,
    test_samples,
    fitted_samples: count(fit.fitted_rows),
    metrics_describe: count(fit.fitted_rows) === train_samples ? 'saved_model' : 'holdout_fit',
    metrics: { ...fit.metrics, train_samples, test_samples },
    validation_metrics: fit.validation_metrics,
    thresholds: plan.thresholds,
    baselines: fit.baselines,
    baseline_fit: fit.baseline_fit,
    evidence: fit.evidence,
    uncertainty: { ...fitted.uncertainty, coverage: fit.coverage },
    importance,
    features: dataset.features.names,
    feature_set: { version: FEATURES_VERSION, volume: loaded.has_volume, lags: job.settings.lags },
    xgb_params: fitted.xgb_params,
    ...(fitted.anchor && { anchor: { ...fitted.anchor, params: plan.params } }),
    ...(tuned_until && { tuned_until }),
    time_range: {
      ...time_range,
      train: timeRange(split.train),
      validation: timeRange(split.validation),
      test: timeRange(split.test),
    },
    data: {
      candles: loaded.candles,
      gap_count: gaps.length,
      gaps: gaps.slice(-LISTED_GAPS),
      dropped_rows: countDropped(dataset, usable, ahead),
    },
    notes: [...loaded.notes, ...notes],
  };
}
