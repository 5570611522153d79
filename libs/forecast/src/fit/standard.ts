import { type Params, trainEach } from '@rangecast/boost';
import type { OnProgress } from '../progress.ts';
import type { HorizonRows } from '../rows/dataset.ts';
import { columnNamed, sampleWindows } from '../rows/select.ts';
import type { Fitted } from './fitted.ts';
import type { FitPlan } from './plan.ts';
import { priorFor } from './priors.ts';
import { fitUncertainty } from './uncertainty.ts';

/** Plain XGBoost regression on every feature. */
export function fitStandard(
  rows: HorizonRows,
  plan: FitPlan & { params: Params },
  onProgress: OnProgress,
  validation?: HorizonRows,
): Fitted {
  const { early_stopping_rounds, ...fixedRounds } = plan.params;
  const stopsEarly = early_stopping_rounds !== undefined && validation;
  const [high, low] = trainEach(
    rows.features,
    [rows.high, rows.low],
    stopsEarly ? plan.params : fixedRounds,
    {
      onProgress,
      validation: stopsEarly
        ? { data: validation.features, labels: [validation.high, validation.low] }
        : undefined,
    },
  );

  // These trees fit their own rows far better than new ones, so their errors there say nothing of the spread.
  const prior = priorFor(plan.window.candles);
  const sample = sampleWindows(rows, plan.window.candles, [prior.seasonalFeature]);
  const scale = columnNamed(sample.rows.features, prior.seasonalFeature);
  const uncertainty = fitUncertainty(
    sample,
    { high: scale, low: scale },
    {
      level: plan.interval_level,
      scale: prior.seasonalFeature,
      priorMultiples: prior.quantiles,
    },
  );
  return { models: { high, low }, uncertainty, xgb_params: plan.params };
}
