import {
  type Forecast,
  predictOptionsSchema,
  predictRequestSchema,
  predictSymbol,
} from '@rangecast/forecast';
import { symbolSchema } from '@rangecast/notation';
import { Hono, type TypedResponse } from 'hono';
import * as z from 'zod';
import { publicError } from '../http/errors.ts';
import { type AppEnv, getting, posting, symbolParam } from '../http/operation.ts';
import { rowsSchema } from '../http/options.ts';
import { failureSchema } from '../openapi/failure.ts';
import type { RouteGroup } from '../services.ts';
import { forecastSchema } from './replies.ts';
import { sharedWork } from './shared-work.ts';

const MAX_SYMBOLS = 200;

export const extrasSchema = predictOptionsSchema.pick({ explain: true, level: true });
export const symbolsSchema = z
  .array(symbolSchema, 'expected symbols with commas between them, such as BTCUSDT,ETHUSDT')
  .min(1)
  .max(MAX_SYMBOLS)
  .overwrite((symbols) => [...new Set(symbols)])
  .describe('Symbols, with commas between them');

const one = getting({
  tag: 'Forecasts',
  summary: 'Forecast from the newest closed candle',
  description:
    'An untrained symbol gets 404 with `is_trained: false`, and stale candles get 503 `stale_data`. With `at` or `model_version` the forecast is a reproduction, and is not logged.',
  access: 'read',
  params: symbolParam,
  options: extrasSchema.extend({
    at: predictRequestSchema.shape.at.describe('Forecast from the last candle that had closed by this time'),
    model_version: predictRequestSchema.shape.model_version.describe(
      'Use this version in place of the live one',
    ),
  }),
  replies: { 200: forecastSchema },
});

const many = getting({
  tag: 'Forecasts',
  summary: 'Forecast several symbols',
  description: 'A symbol that cannot be forecast is listed under `errors`, and does not fail the others.',
  access: 'read',
  options: z.object({ symbols: symbolsSchema, explain: extrasSchema.shape.explain }),
  replies: {
    200: z.object({
      forecasts: z.record(z.string(), forecastSchema),
      errors: z.record(z.string(), failureSchema),
    }),
  },
});

const fromCandles = posting({
  tag: 'Forecasts',
  summary: 'Forecast from your own candles',
  description: '`candles_needed` in the reply says how many to send. Nothing is stored or logged.',
  access: 'read',
  params: symbolParam,
  options: extrasSchema.extend({
    candles: rowsSchema.describe(
      'Rows of time, open, high, low, close and volume, Binance kline arrays, or an object of columns',
    ),
  }),
  rowsKey: 'candles',
  replies: { 200: forecastSchema },
});

export const predictRoutes = (({ desk, runner, now }) => {
  const reproduce = sharedWork<Forecast>(now);
  return new Hono<AppEnv>()
    .get('/predict/:symbol', one, async (c) => {
      const [{ symbol }, options] = [c.req.valid('param'), c.req.valid('query')];
      const request = { symbol, ...options };
      const body =
        options.at || options.model_version
          ? JSON.stringify(await reproduce(request, () => predictSymbol(request, runner.context)))
          : (await desk.current(symbol, options)).bytes;
      const reply: Response = c.body(body, 200, { 'Content-Type': 'application/json' });
      return reply as Response & TypedResponse<Forecast, 200, 'json'>;
    })
    .get('/predict', many, async (c) => {
      const { symbols, explain } = c.req.valid('query');
      const results = await Promise.allSettled(symbols.map((symbol) => desk.current(symbol, { explain })));
      const forecasts: Record<string, Forecast> = {};
      const errors: Record<string, ReturnType<typeof publicError>> = {};
      results.forEach((result, at) => {
        if (result.status === 'fulfilled') forecasts[symbols[at]] = result.value.forecast;
        else errors[symbols[at]] = publicError(result.reason);
      });
      return c.json({ forecasts, errors });
    })
    .post('/predict/:symbol', fromCandles, async (c) => {
      const { candles, ...extras } = c.req.valid('json');
      const forecaster = await desk.forecaster(c.req.valid('param').symbol);
      return c.json(await forecaster.predict(candles, extras));
    });
}) satisfies RouteGroup;
