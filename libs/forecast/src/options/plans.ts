import { withMainNames } from '@rangecast/boost';
import { RangecastError } from '@rangecast/errors';
import type { TargetWindow } from '@rangecast/features';
import { FIVE_MINUTES_MS } from '@rangecast/notation';
import type { Recipe, Settings } from './config.ts';
import {
  DEFAULT_PARAMS,
  DEFAULT_THRESHOLDS,
  type FitPlan,
  type RecipeChoice,
  type Thresholds,
} from '../fit/plan.ts';

/** The target window of each horizon that a request names. */
export function windowsFor(
  { horizons, include_current_candle }: Settings,
  choice: string,
): Record<string, TargetWindow> {
  const chosen = Object.entries(horizons).filter(([name]) => choice === 'all' || name === choice);
  if (chosen.length === 0) {
    const known = Object.keys(horizons).join(', ');
    throw new RangecastError(
      'invalid_input',
      `Unknown horizon ${JSON.stringify(choice)}: expected ${known} or all.`,
    );
  }
  chosen.sort(([, a], [, b]) => a - b);
  return Object.fromEntries(chosen.map(([name, candles]) => [name, { candles, include_current_candle }]));
}

/** Moves grow with the square root of time, so the default thresholds do too. Configured ones are taken as given. */
function thresholdsFor(settings: Settings, intervalMs: number): Thresholds {
  const growth = Math.sqrt(intervalMs / FIVE_MINUTES_MS);
  const defaults = Object.entries(DEFAULT_THRESHOLDS).map(([name, limit]) => [name, limit * growth]);
  return { ...Object.fromEntries(defaults), ...settings.thresholds } as Thresholds;
}

/** Tuned parameters override the config's, which override the recipe's defaults. */
export function planFor(
  settings: Settings,
  recipe: Recipe,
  window: TargetWindow,
  intervalMs: number,
  tuned?: Record<string, number>,
): FitPlan {
  const { validation_split, test_split, interval_level } = settings;
  const configured = recipe === 'standard' ? withMainNames(settings.xgb_params) : settings.anchored_params;
  return {
    ...({ recipe, params: { ...DEFAULT_PARAMS[recipe], ...configured, ...tuned } } as RecipeChoice),
    window,
    shares: { validation_split, test_split },
    interval_level,
    thresholds: thresholdsFor(settings, intervalMs),
  };
}
