import { predict } from '@rangecast/boost';
import { type RowRange, splitByTime, type TimeSplit } from '@rangecast/evaluation';
import type { OnProgress } from '../progress.ts';
import type { HorizonRows } from '../rows/dataset.ts';
import { sliceRows } from '../rows/select.ts';
import { type BySide, bySide } from '../sides.ts';
import { fitAnchored } from './anchored.ts';
import { type BaselineFit, type ByBaseline, fitBaselines, forecastBaselines } from './baselines.ts';
import { type Fitted, forecastRows } from './fitted.ts';
import type { FitPlan } from './plan.ts';
import {
  type BaselineScores,
  type Evidence,
  measureCoverage,
  rejectionOf,
  scoreBaseline,
  type Scores,
  scoreSides,
  weighEvidence,
} from './score.ts';
import { fitStandard } from './standard.ts';

export interface HorizonFit {
  /** The models to use from now on, and the baselines of the same rows. */
  fitted: Fitted;
  baseline_fit: BaselineFit;
  fitted_rows: RowRange;
  split: TimeSplit;
  metrics: Scores;
  validation_metrics: Scores;
  baselines: ByBaseline<BaselineScores>;
  evidence: Evidence;
  coverage: BySide<number>;
  rejection?: string;
}

/** `validation` serves only `early_stopping_rounds`, where the config sets it. */
export function fitRecipe(
  rows: HorizonRows,
  plan: FitPlan,
  progress: OnProgress,
  validation?: HorizonRows,
): Fitted {
  return plan.recipe === 'standard'
    ? fitStandard(rows, plan, progress, validation)
    : fitAnchored(rows, plan, progress);
}

/** How many rows `samples` samples take up, with the gaps between their three parts. */
export function rowsForSamples(samples: number, horizon: number): number {
  return samples + 2 * horizon;
}

export function splitRows(rows: number, plan: FitPlan): TimeSplit {
  return splitByTime(rows - 2 * plan.window.candles, plan.window.candles, plan.shares);
}

/** Fits and scores both sides of one horizon on usable rows. Training and the backtest both run this. */
export function fitHorizon(rows: HorizonRows, plan: FitPlan, progress: OnProgress): HorizonFit {
  const split = splitRows(rows.time.length, plan);
  const [train, validation, test] = [split.train, split.validation, split.test].map((part) =>
    sliceRows(rows, part),
  );
  const refits = plan.recipe === 'anchored';

  const scored = fitRecipe(train, plan, (fraction) => progress(refits ? fraction / 2 : fraction), validation);
  const scoredBaselines = fitBaselines(train);
  const tested = forecastRows(scored, test.features);
  const forecasts = bySide((side) => tested[side].forecast);
  const rivals = forecastBaselines(scoredBaselines, test.features);
  const metrics = scoreSides(test, forecasts);

  return {
    fitted: refits ? fitRecipe(rows, plan, (fraction) => progress(0.5 + fraction / 2)) : scored,
    baseline_fit: refits ? fitBaselines(rows) : scoredBaselines,
    fitted_rows: refits ? [0, rows.time.length] : split.train,
    split,
    metrics,
    validation_metrics: scoreSides(
      validation,
      bySide((side) => predict(scored.models[side], validation.features)),
    ),
    baselines: {
      median: scoreBaseline(test, rivals.median, metrics),
      atr: scoreBaseline(test, rivals.atr, metrics),
    },
    evidence: weighEvidence(test, forecasts, rivals, plan.window.candles),
    coverage: measureCoverage(test, tested),
    rejection: rejectionOf(metrics, plan.thresholds),
  };
}
