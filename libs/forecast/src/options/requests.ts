import { sourceOptionsSchema } from '@rangecast/market-data/options';
import { instantSchema, symbolSchema } from '@rangecast/notation';
import { versionSchema } from '@rangecast/registry';
import * as z from 'zod';
import { MIN_SAMPLES, recipeSchema, samplesSchema } from './config.ts';

const MAX_SYMBOLS = 2000;

const fitOptionsSchema = sourceOptionsSchema.extend({
  samples: samplesSchema.optional().describe('Usable rows to train, validate and test on'),
  horizon: z.string().max(64).default('all').describe("A horizon's name, or all"),
  recipe: recipeSchema.optional(),
});

export const trainRequestSchema = fitOptionsSchema.extend({
  symbols: z
    .array(symbolSchema)
    .min(1)
    .max(MAX_SYMBOLS)
    .overwrite((symbols) => [...new Set(symbols)]),
  promote: z.boolean().default(true).describe('False stages the models as candidates'),
  keep_going: z.boolean().default(false).describe('Start even if some of the symbols have no data'),
});

export const backtestRequestSchema = fitOptionsSchema.extend({
  symbol: symbolSchema,
  samples: z.int().min(MIN_SAMPLES, `training needs at least ${MIN_SAMPLES} samples`).optional(),
  step: z.int().min(1).default(288).describe('Candles between trainings'),
  untuned: z.boolean().default(false).describe("Ignore the symbol's tuned parameters"),
});

export const tuneRequestSchema = fitOptionsSchema.extend({
  symbol: symbolSchema,
  samples: samplesSchema.default(20_000),
  budget: z.number().positive().max(86_400).default(30).describe('Seconds to search for'),
  apply: z.boolean().default(false).describe("Save the result for the symbol's later runs"),
});

export const predictOptionsSchema = z.object({
  explain: z.boolean().optional().describe("Add each feature's contribution"),
  level: z.number().positive().optional().describe('Add the probability that the price touches this level'),
  runtime: z.enum(['wasm', 'onnx']).optional(),
});

export const predictRequestSchema = sourceOptionsSchema.extend({
  ...predictOptionsSchema.shape,
  symbol: symbolSchema,
  at: instantSchema.optional(),
  model_version: versionSchema.optional(),
});

export type TrainRequest = z.output<typeof trainRequestSchema>;
export type BacktestRequest = z.output<typeof backtestRequestSchema>;
export type TuneRequest = z.output<typeof tuneRequestSchema>;
export type PredictOptions = z.output<typeof predictOptionsSchema>;
export type PredictRequest = z.output<typeof predictRequestSchema>;
