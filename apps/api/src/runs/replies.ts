import { recipeSchema } from '@rangecast/forecast/options';
import { RUN_KINDS, RUN_STATUSES, type RunRecord, type TrainingStatus } from '@rangecast/runs/records';
import * as z from 'zod';
import { failureSchema } from '../openapi/failure.ts';
import {
  baselinesSchema,
  evidenceSchema,
  metricsSchema,
  sourceSchema,
  timeSchema,
} from '../openapi/scores.ts';

export const runSchema = z
  .object({
    format_version: z.int(),
    id: z.string(),
    kind: z.enum(RUN_KINDS),
    status: z.enum(RUN_STATUSES),
    trigger: z.string().describe('Who or what asked, such as api, cli, schedule or degradation'),
    request: z.unknown(),
    started_at: timeSchema,
    finished_at: timeSchema.optional(),
    progress_pct: z.number(),
    detail: z.string().optional(),
    error: failureSchema.optional(),
  })
  .meta({ id: 'Run' }) satisfies z.ZodType<RunRecord>;

export const trainingStartSchema = z
  .object({
    status: z.enum(['training_started', 'already_training']),
    symbol: z.string().describe('With commas between them, if there are several'),
    samples: z.union([z.int(), z.literal('all')]),
    horizon: z.string(),
    message: z.string(),
    recipe: recipeSchema,
    run_id: z.string().optional().describe('The run that started, or the one that is in the way'),
    error: failureSchema.optional().describe('With `already_training`'),
  })
  .meta({ id: 'TrainingStart' });

const trainedSchema = z.object({ samples: z.int(), recipe: recipeSchema, metrics: metricsSchema });

const horizonResultSchema = z
  .object({
    model_version: z.string(),
    outcome: z.enum(['live', 'rejected', 'staged', 'pinned']),
    status: z.enum(['accepted', 'rejected']),
    rejection: z.string().optional(),
    ...trainedSchema.shape,
    baselines: baselinesSchema,
    evidence: evidenceSchema,
    notes: z.array(z.string()),
  })
  .meta({ id: 'HorizonResult' });

const ms = z.number();

export const trainingStatusSchema = z.object({
  training_in_progress: z.boolean(),
  is_trained: z.boolean().describe('Whether any symbol has a live model'),
  run_id: z.string().optional(),
  current_symbol: z.string().optional(),
  progress_pct: z.number().optional(),
  last_training: z
    .object({
      run_id: z.string(),
      symbol: z.string(),
      timestamp: timeSchema,
      ...trainedSchema.shape,
      source: sourceSchema,
      horizons: z.record(z.string(), horizonResultSchema),
      skipped: z.record(z.string(), z.string()),
      timings_ms: z.object({ load: ms, features: ms, fit: ms, save: ms, total: ms }),
    })
    .optional()
    .describe('Its samples and metrics are those of the shortest horizon'),
  last_failure: z
    .object({
      run_id: z.string(),
      status: z.enum(RUN_STATUSES),
      symbols: z.array(z.string()),
      timestamp: timeSchema,
      error: failureSchema,
    })
    .optional(),
}) satisfies z.ZodType<TrainingStatus>;
