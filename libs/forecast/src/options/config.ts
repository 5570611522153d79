import { MAX_LAG } from '@rangecast/features';
import { paramsSchema } from '@rangecast/boost/params';
import { symbolSchema } from '@rangecast/notation';
import { slotSchema } from '@rangecast/registry';
import * as z from 'zod';

export const MIN_SAMPLES = 100;

export const samplesSchema = z.union(
  [
    z
      .int('expected a whole number or all')
      .min(MIN_SAMPLES, `training needs at least ${MIN_SAMPLES} samples`),
    z.literal('all'),
  ],
  `expected a whole number of at least ${MIN_SAMPLES}, or all`,
);

export const recipeSchema = z.enum(['anchored', 'standard']);

const anchoredParamsSchema = z
  .strictObject({
    n_estimators: z.int().min(0).max(500),
    max_depth: z.int().min(1).max(6),
    learning_rate: z.number().positive().max(1),
    min_leaf_windows: z.number().positive(),
    min_split_score: z.number().min(0),
    prior_windows: z.number().min(0),
  })
  .partial();

const limit = z.number().positive();
const share = z.number().min(0.05).max(0.4);
const horizonName = slotSchema.refine((name) => name !== 'all', 'a horizon cannot be named all');

const settingsSchema = z
  .strictObject({
    samples: samplesSchema,
    recipe: recipeSchema,
    horizons: z
      .record(horizonName, z.int().min(1).max(2016))
      .refine((horizons) => Object.keys(horizons).length > 0, 'expected at least one horizon'),
    validation_split: share,
    test_split: share,
    include_current_candle: z.boolean(),
    lags: z.array(z.int().min(1).max(MAX_LAG)).max(50),
    interval_level: z.number().min(0.1).max(0.99),
    thresholds: z
      .strictObject({ high_mae: limit, high_rmse: limit, low_mae: limit, low_rmse: limit })
      .partial(),
    xgb_params: paramsSchema.refine(
      ({ objective = 'reg:' }) => objective.startsWith('reg:'),
      'expected a regression objective',
    ),
    anchored_params: anchoredParamsSchema,
    keep_versions: z.int().min(1),
  })
  .partial();

/** The forecast's part of the config file: settings for all symbols, and for single ones under `symbols`. */
export const forecastConfigSchema = settingsSchema.extend({
  symbols: z.record(symbolSchema, settingsSchema).optional(),
});

export type ForecastConfig = z.output<typeof forecastConfigSchema>;
export type Recipe = z.output<typeof recipeSchema>;
export type Samples = z.output<typeof samplesSchema>;
export type Settings = Required<z.output<typeof settingsSchema>>;

const DEFAULTS = {
  samples: 500,
  recipe: 'anchored',
  horizons: { scalping: 6, intraday: 18, swing: 36, position: 72 },
  validation_split: 0.1,
  test_split: 0.2,
  include_current_candle: false,
  lags: [],
  interval_level: 0.8,
  keep_versions: 10,
} satisfies Partial<Settings>;

export function settingsFor({ symbols, ...shared }: ForecastConfig, symbol?: string): Settings {
  const own = (symbol && symbols?.[symbol]) || {};
  return {
    ...DEFAULTS,
    ...shared,
    ...own,
    thresholds: { ...shared.thresholds, ...own.thresholds },
    xgb_params: { ...shared.xgb_params, ...own.xgb_params },
    anchored_params: { ...shared.anchored_params, ...own.anchored_params },
  };
}
