import { type Forecast, recipeSchema } from '@rangecast/forecast';
import * as z from 'zod';
import { baselinesSchema, evidenceSchema, sourceSchema, timeSchema } from '../openapi/scores.ts';

const bounds = z.tuple([z.number(), z.number()]).describe('The lower bound, then the upper');
const asOf = timeSchema.describe('When the last closed candle ended');

const moveSchema = z.object({
  max_ratio: z.number().describe('The highest price over the close, less 1'),
  min_ratio: z.number().describe('1 less the lowest price over the close'),
  high: z.number(),
  low: z.number(),
});

const rangeSchema = z.object({
  model_version: z.string(),
  horizon_length: z.string(),
  valid_until: timeSchema,
  ...moveSchema.shape,
  high_interval: bounds,
  low_interval: bounds,
  interval_level: z.number(),
});

const explanationSchema = z
  .object({ bias: z.number(), contributions: z.record(z.string(), z.number()) })
  .meta({ id: 'Explanation', description: 'The bias and the contributions add up to the ratio' });

const predictionSchema = rangeSchema
  .extend({
    recipe: recipeSchema,
    trained_at: timeSchema,
    max_ratio_interval: bounds,
    min_ratio_interval: bounds,
    touch_probability: z.number().optional().describe('With `level`'),
    explanation: z
      .object({ high: explanationSchema, low: explanationSchema })
      .optional()
      .describe('With `explain`'),
    baselines: baselinesSchema,
    evidence: evidenceSchema,
  })
  .meta({ id: 'Prediction' });

export const forecastSchema = z
  .object({
    symbol: z.string(),
    is_trained: z.literal(true),
    as_of: asOf,
    close: z.number(),
    interval: z.string(),
    simulated: z.boolean(),
    source: sourceSchema.optional(),
    level: z.number().optional(),
    candles_needed: z.int().describe('How many candles give the features their whole look-back'),
    predictions: z.record(z.string(), predictionSchema).describe('By horizon, shortest first'),
    unavailable: z.record(z.string(), z.string()).describe('Why each other horizon has no forecast'),
    notes: z.array(z.string()),
  })
  .meta({ id: 'Forecast' }) satisfies z.ZodType<Forecast>;

const pastForecastSchema = z
  .object({
    as_of: asOf,
    horizon: z.string(),
    interval: z.string(),
    close: z.number(),
    ...rangeSchema.shape,
    origin: z.enum(['logged', 'replayed']),
    published_at: timeSchema.optional().describe('Of a logged forecast'),
    seen_in_training: z
      .boolean()
      .optional()
      .describe('Of a replayed one: the model was trained on later candles'),
    outcome: moveSchema.nullable(),
  })
  .meta({ id: 'PastForecast' });

export const historySchema = z.object({
  symbol: z.string(),
  forecasts: z.array(pastForecastSchema).describe('Oldest first'),
  earlier_to: timeSchema.nullable().describe('The `to` that gives the page before this one'),
});

const column = z.array(z.number());

export const candlesSchema = z.object({
  symbol: z.string(),
  interval: z.string(),
  source: sourceSchema,
  candles: z.object({
    time: z.array(timeSchema).describe('Open times, oldest first'),
    open: column,
    high: column,
    low: column,
    close: column,
    volume: column.nullable(),
  }),
});
