import { accessSync, constants } from 'node:fs';
import { RangecastError } from '@rangecast/errors';
import { MIN_SAMPLES, recipeSchema, settingsFor } from '@rangecast/forecast/options';
import { loadConfig } from '@rangecast/runs/config';
import { Hono } from 'hono';
import * as z from 'zod';
import { errorReply } from '../http/errors.ts';
import { type AppEnv, getting, symbolParam } from '../http/operation.ts';
import type { RouteGroup } from '../services.ts';

const probing = {
  tag: 'Service',
  access: 'open',
  replies: { 200: z.object({ status: z.string() }) },
} as const;
const health = getting({ ...probing, summary: 'Check that the process answers' });
const ready = getting({
  ...probing,
  summary: 'Check that it can work',
  description: 'Gives 503 while it shuts down, and when the home folder cannot be written.',
});

const settings = getting({
  tag: 'Service',
  summary: 'Read the horizons, defaults and limits that apply to a symbol',
  access: 'read',
  params: symbolParam,
  replies: {
    200: z.object({
      horizons: z.record(z.string(), z.int()).describe('Lengths in candles'),
      recipe: recipeSchema,
      samples: z.union([z.int(), z.literal('all')]),
      min_samples: z.int(),
      max_samples: z.int(),
    }),
  },
});

const scrape = getting({
  tag: 'Service',
  summary: 'Read Prometheus metrics',
  access: 'read',
  replies: { 200: 'text/plain' },
});

export const serviceRoutes = (({ home, config, draining, metrics: { registry } }) =>
  new Hono<AppEnv>()
    .get('/api/health', health, (c) => c.json({ status: 'ok' }))
    .get('/api/ready', ready, (c) => {
      if (draining.aborted) throw new RangecastError('cancelled', 'The server is shutting down.');
      try {
        accessSync(home, constants.R_OK | constants.W_OK);
      } catch {
        const message = 'The home folder cannot be written. Check that it exists, and its permissions.';
        return errorReply(c, new RangecastError('storage_failed', message), 503);
      }
      return c.json({ status: 'ready' });
    })
    .get('/api/settings/:symbol', settings, (c) => {
      const { horizons, recipe, samples } = settingsFor(loadConfig(home), c.req.valid('param').symbol);
      return c.json({ horizons, recipe, samples, min_samples: MIN_SAMPLES, max_samples: config.max_samples });
    })
    .get('/metrics', scrape, async (c) =>
      c.body(await registry.metrics(), 200, { 'Content-Type': registry.contentType }),
    )) satisfies RouteGroup;
