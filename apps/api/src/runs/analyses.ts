import { RangecastError } from '@rangecast/errors';
import { backtestRequestSchema, MIN_SAMPLES, tuneRequestSchema } from '@rangecast/forecast/options';
import type { StartedRun } from '@rangecast/runs';
import { startBacktest, startTuning } from '@rangecast/runs/evaluation';
import { readRun, type RunRecord } from '@rangecast/runs/records';
import { studyRequestSchema } from '@rangecast/study/request';
import { Hono } from 'hono';
import * as z from 'zod';
import { type AppEnv, posting, symbolParam } from '../http/operation.ts';
import type { RouteGroup } from '../services.ts';
import { runSchema } from './replies.ts';
import { FIT_OPTIONS } from './training.ts';
import { logEnd } from './watch.ts';

const starting = {
  tag: 'Analyses',
  description: 'Runs in the background. Follow it at `/api/runs/{id}`.',
  access: 'admin',
  params: symbolParam,
  replies: { 202: runSchema },
} as const;

const backtest = posting({
  ...starting,
  summary: 'Start a walk-forward backtest',
  options: backtestRequestSchema.pick({ ...FIT_OPTIONS, samples: true, step: true, untuned: true }),
});

const tune = posting({
  ...starting,
  summary: 'Start a search for parameters',
  options: tuneRequestSchema.pick({ ...FIT_OPTIONS, budget: true, apply: true }).extend({
    samples: z.int().min(MIN_SAMPLES).optional().describe('Usable rows to search on'),
  }),
});

const study = posting({
  ...starting,
  summary: "Start the microstructure study on a symbol's stored ticks",
  options: studyRequestSchema.pick({
    from: true,
    to: true,
    bar: true,
    ahead: true,
    model: true,
    protocol: true,
    features: true,
    params: true,
    search: true,
    svm_rows: true,
    closure: true,
    pip: true,
    seed: true,
    save: true,
  }),
});

const FROM_API = { trigger: 'api' };

export const analysisRoutes = ((services) => {
  const { runner, home, config } = services;
  let running = 0;

  async function begin(start: () => Promise<StartedRun<unknown>>): Promise<RunRecord> {
    if (running >= config.max_analyses)
      throw new RangecastError(
        'conflict',
        `${running} analyses are running, which is the limit. Wait for one, cancel one, or raise api.max_analyses.`,
      );
    running++;
    const started = start();
    const end = (): number => running--;
    started.then(({ done }) => done).then(end, end);
    const run = await started;
    logEnd(services, run);
    return readRun(home, run.id);
  }

  return new Hono<AppEnv>()
    .post('/backtest/:symbol', backtest, async (c) => {
      const request = { ...c.req.valid('param'), ...c.req.valid('json') };
      return c.json(await begin(() => startBacktest(runner, request, FROM_API)), 202);
    })
    .post('/tune/:symbol', tune, async (c) => {
      const request = tuneRequestSchema.parse({ ...c.req.valid('param'), ...c.req.valid('json') });
      return c.json(await begin(() => startTuning(runner, request, FROM_API)), 202);
    })
    .post('/study/:symbol', study, async (c) => {
      const { startStudy } = await import('@rangecast/runs/study');
      const request = { ...c.req.valid('param'), ...c.req.valid('json') };
      return c.json(await begin(() => startStudy(runner, request, FROM_API)), 202);
    });
}) satisfies RouteGroup;
