import {
  bootstrapSums,
  type Estimate,
  intervalScore,
  pinballLoss,
  quantiles,
  skill,
} from '@rangecast/evaluation';
import type { Targets } from '@rangecast/features';
import { boundProbabilities } from '../fit/uncertainty.ts';
import { type BySide, bySide, type Side, SIDES } from '../sides.ts';
import { type TouchBin, touchCalibration } from './touch.ts';
import type { Stretch, Track } from './walk.ts';

export interface SummaryInput extends Targets {
  time: Float64Array;
  atr: Float32Array;
  level: number;
  /** The length of the periods that the bootstrap resamples. */
  period_ms: number;
  stretches: Stretch[];
}

export const STATISTICS = [
  'mae',
  'rmse',
  'r2',
  'pinball',
  'coverage',
  'volatile_coverage',
  'skill_atr',
  'skill_median',
  'interval_skill',
] as const;

export type Statistic = (typeof STATISTICS)[number];
export type Estimates = Record<Statistic, Estimate> & {
  forecasts: number;
  trainings: number;
  /** The share of trainings that missed the acceptance thresholds. Their forecasts are scored all the same. */
  rejection_rate: number | null;
};

export interface HorizonSummary extends BySide<Estimates> {
  both: Estimates;
  months: Record<string, Estimates>;
  touch_calibration: TouchBin[];
}

const SUM_COUNT = 13;
const VOLATILE_QUANTILE = 0.8;

/** Adds one forecast to the sums that `statisticsOf` reads, in the same order. */
function addForecast(
  sums: Float64Array,
  actual: number,
  track: Track,
  at: number,
  isVolatile: boolean,
  tail: number,
): void {
  const [forecast, lower, upper] = [track.forecast[at], track.lower[at], track.upper[at]];
  const covered = Number(actual >= lower && actual <= upper);
  let sum = 0;
  sums[sum++] += 1;
  sums[sum++] += Math.abs(actual - forecast);
  sums[sum++] += (actual - forecast) ** 2;
  sums[sum++] += actual;
  sums[sum++] += actual * actual;
  sums[sum++] +=
    (pinballLoss(actual, lower, tail) +
      pinballLoss(actual, forecast, 0.5) +
      pinballLoss(actual, upper, 1 - tail)) /
    3;
  sums[sum++] += covered;
  sums[sum++] += Number(isVolatile);
  sums[sum++] += isVolatile ? covered : 0;
  sums[sum++] += Math.abs(actual - track.atr[at]);
  sums[sum++] += Math.abs(actual - track.median[at]);
  sums[sum++] += intervalScore(actual, lower, upper, 1 - 2 * tail);
  sums[sum] += intervalScore(actual, track.constant_lower[at], track.constant_upper[at], 1 - 2 * tail);
}

function statisticsOf(sums: Float64Array): Record<Statistic, number | null> {
  const [
    count,
    absolute,
    squared,
    moves,
    squaredMoves,
    pinball,
    covered,
    volatile,
    volatileCovered,
    atr,
    median,
    interval,
    constant,
  ] = sums;
  return {
    mae: absolute / count,
    rmse: Math.sqrt(Math.max(0, squared) / count),
    r2: skill(squared, squaredMoves - (moves * moves) / count),
    pinball: pinball / count,
    coverage: covered / count,
    volatile_coverage: volatile > 0 ? volatileCovered / volatile : null,
    skill_atr: skill(absolute, atr),
    skill_median: skill(absolute, median),
    interval_skill: skill(interval, constant),
  };
}

const monthOf = (time: number): string => new Date(time).toISOString().slice(0, 7);

interface Period {
  month: string;
  sums: BySide<Float64Array>;
}

/** Sums the forecasts over periods. One that crosses the end of a month is cut there. */
function sumPeriods({ time, atr, level, period_ms, stretches, ...actual }: SummaryInput): Period[] {
  const scoredAtr = stretches.flatMap(({ scored }) => Array.from(scored, (row) => atr[row]));
  const [volatileFrom] = quantiles(scoredAtr, [VOLATILE_QUANTILE]);
  const [tail] = boundProbabilities(level);
  const periods: Period[] = [];
  let periodEnd = -Infinity;
  for (const { scored, tracks } of stretches) {
    scored.forEach((row, at) => {
      if (time[row] >= periodEnd) {
        const date = new Date(time[row]);
        const monthEnd = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
        periodEnd = Math.min(monthEnd, (Math.floor(time[row] / period_ms) + 1) * period_ms);
        periods.push({
          month: monthOf(time[row]),
          sums: bySide(() => new Float64Array(SUM_COUNT)),
        });
      }
      const { sums } = periods[periods.length - 1];
      for (const side of SIDES)
        addForecast(sums[side], actual[side][row], tracks[side], at, atr[row] >= volatileFrom, tail);
    });
  }
  return periods;
}

export function summarise(input: SummaryInput): HorizonSummary {
  const allPeriods = sumPeriods(input);
  const allTrainings = input.stretches.flatMap((stretch) => stretch.trainings);
  const estimate = (side: Side | 'both', month?: string): Estimates => {
    const periods = allPeriods
      .filter((period) => !month || period.month === month)
      .map(({ sums }) => (side === 'both' ? sums.high.map((sum, slot) => sum + sums.low[slot]) : sums[side]));
    const trainings = allTrainings.filter(({ row }) => !month || monthOf(input.time[row]) === month);
    const rejected = trainings.filter(({ isRejected }) => isRejected);
    return {
      forecasts: periods.reduce((total, [count]) => total + count, 0),
      trainings: trainings.length,
      rejection_rate: trainings.length > 0 ? rejected.length / trainings.length : null,
      ...bootstrapSums(periods, statisticsOf),
    };
  };
  const months = [...new Set(allPeriods.map(({ month }) => month))];
  return {
    both: estimate('both'),
    ...bySide(estimate),
    months: Object.fromEntries(months.map((month) => [month, estimate('both', month)])),
    touch_calibration: touchCalibration(input.stretches.map(({ touches }) => touches)),
  };
}
