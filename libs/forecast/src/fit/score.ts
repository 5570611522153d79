import {
  type Advantage,
  pairedAdvantage,
  type RegressionScores,
  scoreRegression,
  skill,
} from '@rangecast/evaluation';
import type { Targets } from '@rangecast/features';
import { type BySide, bySide, type Prefixed, prefixed, SIDES } from '../sides.ts';
import type { ByBaseline } from './baselines.ts';
import type { SideForecast } from './fitted.ts';
import type { Thresholds } from './plan.ts';

export type Scores = Prefixed<RegressionScores>;

/** A baseline's own scores, and the share of its MAE that the model avoids: on each side, and on both. */
export type BaselineScores = Prefixed<RegressionScores & { skill: number | null }> & { skill: number | null };

export interface Evidence {
  /** How many horizons fit in the test rows without overlapping. */
  independent_windows: number;
  judgement: 'too_few' | Advantage;
  verdict: string;
}

/** With fewer independent windows than this, no comparison is reported as a finding. */
export const WINDOWS_TO_JUDGE = 30;

export function scoreSides(actual: Targets, forecasts: BySide<Float32Array>): Scores {
  return prefixed(bySide((side) => scoreRegression(actual[side], forecasts[side])));
}

export function scoreBaseline(
  actual: Targets,
  baseline: BySide<Float32Array>,
  model: Scores,
): BaselineScores {
  const own = bySide((side) => {
    const scores = scoreRegression(actual[side], baseline[side]);
    return { ...scores, skill: skill(model[`${side}_mae`], scores.mae) };
  });
  return { ...prefixed(own), skill: skill(model.high_mae + model.low_mae, own.high.mae + own.low.mae) };
}

/** The absolute error of each row, over both sides. */
export function rowLosses({ high, low }: Targets, forecasts: BySide<Float32Array>): Float64Array {
  return high.map(
    (_, row) => Math.abs(high[row] - forecasts.high[row]) + Math.abs(low[row] - forecasts.low[row]),
  );
}

const VERDICTS: Record<Advantage, string> = {
  better: 'Clearly better than both baselines on the test rows.',
  worse: 'Clearly worse than a baseline on the test rows.',
  unclear: 'No clear lead over both baselines on the test rows: the difference could be noise.',
};

export function weighEvidence(
  actual: Targets,
  forecasts: BySide<Float32Array>,
  baselines: ByBaseline<BySide<Float32Array>>,
  horizon: number,
): Evidence {
  const independent_windows = Math.floor(actual.high.length / horizon);
  if (independent_windows < WINDOWS_TO_JUDGE) {
    const held = `${independent_windows} independent window${independent_windows === 1 ? '' : 's'}`;
    const verdict = `Too few to judge: the test set holds ${held}, and ${WINDOWS_TO_JUDGE} are needed. Use more samples or run a backtest.`;
    return { independent_windows, judgement: 'too_few', verdict };
  }
  const losses = rowLosses(actual, forecasts);
  const advantages = Object.values(baselines).map((other) =>
    pairedAdvantage(losses, rowLosses(actual, other), horizon),
  );
  const judgement = (['worse', 'unclear'] as const).find((found) => advantages.includes(found)) ?? 'better';
  return { independent_windows, judgement, verdict: VERDICTS[judgement] };
}

export function measureCoverage(actual: Targets, forecasts: BySide<SideForecast>): BySide<number> {
  return bySide((side) => {
    const { lower, upper } = forecasts[side];
    const covered = actual[side].reduce(
      (sum, move, row) => sum + Number(move >= lower[row] && move <= upper[row]),
      0,
    );
    return covered / lower.length;
  });
}

/** Why the scores miss the acceptance thresholds, if they do. */
export function rejectionOf(scores: Scores, thresholds: Thresholds): string | undefined {
  const misses = SIDES.flatMap((side) => [`${side}_mae`, `${side}_rmse`] as const)
    .filter((name) => !(scores[name] < thresholds[name]))
    .map(
      (name) =>
        `${name} ${scores[name].toPrecision(3)} is not under ${Number(thresholds[name].toPrecision(3))}`,
    );
  return misses.join(', ') || undefined;
}
