import type { TaskContext } from '@rangecast/compute';
import { quantiles } from '@rangecast/evaluation';
import { candlesAhead } from '@rangecast/features';
import { ATR_FEATURE, forecastBaselines } from '../fit/baselines.ts';
import { fitHorizon, rowsForSamples } from '../fit/fit-horizon.ts';
import { forecastRows } from '../fit/fitted.ts';
import type { FitPlan } from '../fit/plan.ts';
import { boundProbabilities } from '../fit/uncertainty.ts';
import type { HorizonRows } from '../rows/dataset.ts';
import { columnNamed, countBelow, takeRows } from '../rows/select.ts';
import { type BySide, bySide, SIDES } from '../sides.ts';
import { emptyTouchTally, tallyTouches } from './touch.ts';

export interface WalkInput {
  rows: HorizonRows;
  usable: Int32Array;
  plan: FitPlan;
  samples: number;
  step: number;
  /** Train at the close of row `first`, and again every `step` rows before `end`. */
  first: number;
  end: number;
}

const TRACKED = ['forecast', 'lower', 'upper', 'median', 'atr', 'constant_lower', 'constant_upper'] as const;

/** For each scored row: the forecast and its interval, the two baselines, and a constant interval. */
export type Track = Record<(typeof TRACKED)[number], Float32Array>;

export interface Stretch {
  /** The scored rows: those that are usable, from `first` up to `end`. */
  scored: Int32Array;
  tracks: BySide<Track>;
  touches: Float64Array;
  trainings: { row: number; isRejected: boolean }[];
}

/** Walks one horizon forward over a stretch of rows. Each training sees only outcomes known at its own time. */
export function walk(
  { rows, usable, plan, samples, step, first, end }: WalkInput,
  { progress }: TaskContext,
): Stretch {
  const scored = usable.slice(countBelow(usable, first), countBelow(usable, end));
  const emptyTrack = (): Track =>
    Object.fromEntries(TRACKED.map((name) => [name, new Float32Array(scored.length)])) as Track;
  const stretch: Stretch = {
    scored,
    tracks: bySide(emptyTrack),
    touches: emptyTouchTally(),
    trainings: [],
  };

  for (let now = first; now < end; now += step) {
    const offset = countBelow(scored, now);
    const coming = scored.subarray(offset, countBelow(scored, now + step));
    if (coming.length === 0) continue;
    const known = usable.subarray(0, countBelow(usable, now - candlesAhead(plan.window) + 1));
    const past = takeRows(rows, known.subarray(-rowsForSamples(samples, plan.window.candles)));
    const fit = fitHorizon(past, plan, (fraction) =>
      progress(Math.min(1, (now - first + fraction * step) / (end - first))),
    );
    stretch.trainings.push({ row: now, isRejected: fit.rejection !== undefined });

    const future = takeRows(rows, coming);
    const forecasts = forecastRows(fit.fitted, future.features);
    const baselines = forecastBaselines(fit.baseline_fit, future.features);
    const unit = columnNamed(future.features, ATR_FEATURE).map((atr) => atr * Math.sqrt(plan.window.candles));
    for (const side of SIDES) {
      const track = stretch.tracks[side];
      const [lower, upper] = quantiles(
        past[side].subarray(...fit.fitted_rows),
        boundProbabilities(plan.interval_level),
      );
      for (const name of ['forecast', 'lower', 'upper'] as const)
        track[name].set(forecasts[side][name], offset);
      for (const name of ['median', 'atr'] as const) track[name].set(baselines[name][side], offset);
      track.constant_lower.fill(lower, offset, offset + coming.length);
      track.constant_upper.fill(upper, offset, offset + coming.length);
      tallyTouches(stretch.touches, fit.fitted.uncertainty, forecasts[side].scale, unit, future[side]);
    }
  }
  return stretch;
}
