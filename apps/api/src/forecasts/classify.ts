import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inlineExecutor } from '@rangecast/compute';
import { RangecastError } from '@rangecast/errors';
import { ticksFrom, writeTable } from '@rangecast/market-data';
import type { ClassifyRequest, ClassifyResult } from '@rangecast/study';
import { classifyRequestSchema } from '@rangecast/study/request';
import { Hono } from 'hono';
import * as z from 'zod';
import { type AppEnv, getting, posting, symbolParam } from '../http/operation.ts';
import { rowsSchema } from '../http/options.ts';
import { sourceSchema, timeSchema } from '../openapi/scores.ts';
import type { RouteGroup, Services } from '../services.ts';
import { sharedWork } from './shared-work.ts';

const callSchema = z.object({
  as_of: timeSchema.describe('When the bar closed'),
  bid: z.number(),
  ask: z.number(),
  label: z
    .int()
    .describe('1: the bid will be above this ask. -1: the ask will be below this bid. 0: neither'),
});

const classifiedSchema = z
  .object({
    symbol: z.string(),
    source: sourceSchema,
    classifications: z.array(
      z.looseObject({
        slot: z.string(),
        bar_s: z.number(),
        ahead_s: z.number(),
        model: z.string(),
        model_version: z.string(),
        calls: z.array(callSchema),
      }),
    ),
    unavailable: z.record(z.string(), z.string()),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'Classified' });

const options = classifyRequestSchema.pick({ bar: true, ahead: true, model_version: true }).extend({
  last: z.int().min(1).max(1000).default(1).describe('How many of the newest bars to classify'),
});
const classifying = {
  tag: 'Forecasts',
  access: 'read',
  params: symbolParam,
  replies: { 200: classifiedSchema },
} as const;

const stored = getting({
  ...classifying,
  summary: 'Classify the newest stored ticks with the classifiers that a study saved',
  options: options.extend({ to: classifyRequestSchema.shape.to }),
});

const posted = posting({
  ...classifying,
  summary: 'Classify your own ticks',
  options: options.extend({
    ticks: rowsSchema.describe('Rows of time, bid, ask, bid_volume and ask_volume, or an object of columns'),
  }),
  rowsKey: 'ticks',
});

/** The body limit keeps this short, so it runs here and does not queue behind a study in the pool. */
async function classifyPosted(
  { runner }: Services,
  request: ClassifyRequest,
  rows: unknown,
): Promise<ClassifyResult> {
  const { classifyTicks } = await import('@rangecast/study');
  const ticks = ticksFrom(rows);
  if (ticks.time.length === 0)
    throw new RangecastError('insufficient_data', 'Insufficient data: the body holds no ticks.');
  const folder = await mkdtemp(join(tmpdir(), 'rangecast-ticks-'));
  try {
    const file = join(folder, 'posted.arrow');
    await writeTable(file, ticks);
    return await classifyTicks({ ...request, file: [file] }, { ...runner.context, executor: inlineExecutor });
  } finally {
    await rm(folder, { recursive: true });
  }
}

export const classifyRoutes = ((services) => {
  const shared = sharedWork<ClassifyResult>(services.now);
  return new Hono<AppEnv>()
    .get('/classify/:symbol', stored, async (c) => {
      const { classifyTicks } = await import('@rangecast/study');
      const request = { ...c.req.valid('param'), ...c.req.valid('query'), runtime: 'wasm' as const };
      return c.json(await shared(request, () => classifyTicks(request, services.runner.context)));
    })
    .post('/classify/:symbol', posted, async (c) => {
      const { ticks, ...chosen } = c.req.valid('json');
      return c.json(
        await classifyPosted(services, { ...c.req.valid('param'), ...chosen, runtime: 'wasm' }, ticks),
      );
    });
}) satisfies RouteGroup;
