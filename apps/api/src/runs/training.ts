import { asRangecastError, RangecastError } from '@rangecast/errors';
import { MIN_SAMPLES, settingsFor, type TrainRequest, trainRequestSchema } from '@rangecast/forecast/options';
import { loadConfig } from '@rangecast/runs/config';
import { cancelRun, trainingStatus } from '@rangecast/runs/records';
import { Hono } from 'hono';
import * as z from 'zod';
import { publicError } from '../http/errors.ts';
import { type AppEnv, getting, posting, symbolParam } from '../http/operation.ts';
import type { RouteGroup, Services } from '../services.ts';
import { runSchema, trainingStartSchema, trainingStatusSchema } from './replies.ts';
import { logEnd } from './watch.ts';

/** The options that choose data and a model. Those that name or describe a file are not offered over HTTP. */
export const FIT_OPTIONS = { horizon: true, recipe: true, from: true, to: true, interval: true } as const;

const STARTED = 'Model training started in background. Check /api/training/status for progress.';

async function train(
  services: Services,
  request: TrainRequest,
): Promise<z.output<typeof trainingStartSchema>> {
  const settings = settingsFor(loadConfig(services.home), request.symbols[0]);
  const { symbols, samples = settings.samples, horizon, recipe = settings.recipe } = request;
  const asked = { symbol: symbols.join(), samples, horizon, recipe };
  try {
    const run = await services.runner.startTraining(request, { trigger: 'api' });
    logEnd(services, run);
    services.desk.expectTraining(symbols, run.done);
    return { status: 'training_started', ...asked, message: STARTED, run_id: run.id };
  } catch (thrown) {
    if (asRangecastError(thrown).code !== 'already_training') throw thrown;
    const error = publicError(thrown);
    const run_id = error.details?.run_id as string | undefined;
    return { status: 'already_training', ...asked, message: error.message, run_id, error };
  }
}

const status = getting({
  tag: 'Training',
  summary: 'Follow the training in progress, and read the last result and the last failure',
  access: 'read',
  replies: { 200: trainingStatusSchema },
});

const cancel = posting({
  tag: 'Training',
  summary: 'Cancel the training in progress',
  access: 'admin',
  replies: { 202: runSchema },
});

export const trainingRoutes = ((services) => {
  const { home, config } = services;
  const range = `expected a whole number from ${MIN_SAMPLES} to ${config.max_samples}`;
  const options = trainRequestSchema.pick({ ...FIT_OPTIONS, promote: true }).extend({
    samples: z
      .int(range)
      .min(MIN_SAMPLES, `Insufficient data: ${range}`)
      .max(config.max_samples, `${range} (api.max_samples)`)
      .optional()
      .describe('Usable rows to train, validate and test on; 500 unless the config says otherwise'),
  });
  const starting = {
    tag: 'Training',
    description: 'Checks that the data exists, then trains in the background. One training runs at a time.',
    access: 'admin',
    replies: { 202: trainingStartSchema, 409: trainingStartSchema },
  } as const;
  const one = posting({ ...starting, summary: 'Train a symbol', params: symbolParam, options });
  const many = posting({
    ...starting,
    summary: 'Train several symbols as one run',
    options: options.extend(trainRequestSchema.pick({ symbols: true, keep_going: true }).shape),
  });

  return new Hono<AppEnv>()
    .post('/train/:symbol', one, async (c) => {
      const symbols = [c.req.valid('param').symbol];
      const reply = await train(services, { ...c.req.valid('json'), symbols, keep_going: false });
      return c.json(reply, reply.error ? 409 : 202);
    })
    .post('/train', many, async (c) => {
      const reply = await train(services, c.req.valid('json'));
      return c.json(reply, reply.error ? 409 : 202);
    })
    .get('/training/status', status, (c) => c.json(trainingStatus(home)))
    .post('/training/cancel', cancel, (c) => {
      const { run_id } = trainingStatus(home);
      if (!run_id) throw new RangecastError('conflict', 'No training is in progress.');
      return c.json(cancelRun(home, run_id), 202);
    });
}) satisfies RouteGroup;
