import type { RangeFields } from '@rangecast/forecast';
import type { Source } from '@rangecast/market-data';
import * as z from 'zod';

// Parts that several replies share. `satisfies` keeps each in step with the type that the code returns.

export const timeSchema = z.iso.datetime();

export const sourceSchema = z
  .object({ kind: z.enum(['file', 'demo', 'binance', 'store']), label: z.string(), simulated: z.boolean() })
  .meta({ id: 'Source' }) satisfies z.ZodType<Source>;

const scoresSchema = z.object({
  high_mae: z.number(),
  high_rmse: z.number(),
  high_r2: z.number().nullable(),
  low_mae: z.number(),
  low_rmse: z.number(),
  low_r2: z.number().nullable(),
});

export const metricsSchema = scoresSchema
  .extend({ train_samples: z.int(), test_samples: z.int() })
  .meta({ id: 'Metrics' }) satisfies z.ZodType<RangeFields['metrics']>;

const skill = z.number().nullable().describe("The share of this baseline's MAE that the model avoids");
const baselineSchema = scoresSchema
  .extend({ high_skill: skill, low_skill: skill, skill })
  .meta({ id: 'Baseline' });

export const baselinesSchema = z
  .object({ median: baselineSchema, atr: baselineSchema })
  .describe(
    'The training median and a multiple of ATR(50), scored on the same test rows',
  ) satisfies z.ZodType<RangeFields['baselines']>;

export const evidenceSchema = z
  .object({
    independent_windows: z.int().describe('How many horizons fit in the test rows without overlapping'),
    judgement: z.enum(['better', 'worse', 'unclear', 'too_few']),
    verdict: z.string(),
  })
  .meta({ id: 'Evidence' }) satisfies z.ZodType<RangeFields['evidence']>;
