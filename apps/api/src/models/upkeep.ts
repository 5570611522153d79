import { type LiveError, readLiveErrors, schedulerStatus } from '@rangecast/runs/schedule';
import { Hono } from 'hono';
import * as z from 'zod';
import { type AppEnv, getting, symbolParam } from '../http/operation.ts';
import { timeSchema } from '../openapi/scores.ts';
import type { RouteGroup } from '../services.ts';

const liveErrorSchema = z
  .object({
    checked_at: timeSchema,
    symbol: z.string(),
    horizon: z.string(),
    model_version: z.string(),
    outcomes: z.int(),
    independent_windows: z.int(),
    from: timeSchema,
    to: timeSchema,
    high_mae: z.number(),
    low_mae: z.number(),
    atr_high_mae: z.number(),
    atr_low_mae: z.number(),
    against_atr: z.enum(['better', 'worse', 'unclear', 'too_few']),
    degraded: z.string().optional().describe('Why the model counts as degraded'),
  })
  .meta({ id: 'LiveError' }) satisfies z.ZodType<LiveError>;

const causeSchema = z.looseObject({
  symbol: z.string(),
  trigger: z.enum(['schedule', 'missed_schedule', 'degradation']),
  reason: z.string(),
});

const schedule = getting({
  tag: 'Models',
  summary: 'Read the next scheduled run, the reason for each past one, and the latest live errors',
  access: 'read',
  replies: {
    200: z.looseObject({
      running: z.boolean().describe('Whether a scheduler is running on this home folder'),
      cron: z.string().optional(),
      timezone: z.string().optional(),
      next_run_at: timeSchema.optional(),
      pending: z.array(causeSchema),
      retrainings: z.array(
        causeSchema.extend({ at: timeSchema, status: z.enum(['trained', 'skipped', 'failed']) }),
      ),
      live_errors: z.array(liveErrorSchema),
    }),
  },
});

const liveErrors = getting({
  tag: 'Models',
  summary: "Read a symbol's live error at each of the scheduler's checks, oldest first",
  access: 'read',
  params: symbolParam,
  replies: { 200: z.object({ symbol: z.string(), live_errors: z.array(liveErrorSchema) }) },
});

export const upkeepRoutes = (({ home }) =>
  new Hono<AppEnv>()
    .get('/schedule', schedule, (c) => c.json(schedulerStatus(home)))
    .get('/live-errors/:symbol', liveErrors, (c) => {
      const { symbol } = c.req.valid('param');
      return c.json({ symbol, live_errors: readLiveErrors(home, symbol) });
    })) satisfies RouteGroup;
