import { type ForecastHistory, forecastHistory, historyRequestSchema } from '@rangecast/forecast/published';
import { loadCandles, type LoadedCandles } from '@rangecast/market-data';
import { formatInstant, instantSchema } from '@rangecast/notation';
import { Hono } from 'hono';
import * as z from 'zod';
import { type AppEnv, getting, symbolParam } from '../http/operation.ts';
import type { RouteGroup } from '../services.ts';
import { candlesSchema, historySchema } from './replies.ts';
import { sharedWork } from './shared-work.ts';

const forecasts = getting({
  tag: 'Forecasts',
  summary: 'List published forecasts with their outcomes',
  description: '`outcome` is null while a horizon is open, and where it spans a gap in the candles.',
  access: 'read',
  params: symbolParam,
  options: historyRequestSchema,
  replies: { 200: historySchema },
});

const candles = getting({
  tag: 'Forecasts',
  summary: "Read a trained symbol's closed candles",
  description: 'To page back, pass the first `time` of one page as the `to` of the next.',
  access: 'read',
  params: symbolParam,
  options: z.object({
    to: instantSchema.optional().describe('Only candles that had closed by this time'),
    limit: z.int().min(1).max(10_000).default(1000).describe('How many, the newest'),
  }),
  replies: { 200: candlesSchema },
});

export const historyRoutes = (({ desk, runner: { context }, home, now }) => {
  const sharedHistory = sharedWork<ForecastHistory>(now);
  const sharedCandles = sharedWork<LoadedCandles>(now);
  return new Hono<AppEnv>()
    .get('/forecasts/:symbol', forecasts, async (c) => {
      const [{ symbol }, request] = [c.req.valid('param'), c.req.valid('query')];
      const extent = await desk.extent(symbol);
      const key = [symbol, request, extent.until, extent.revision];
      return c.json(await sharedHistory(key, () => forecastHistory(extent, request, context)));
    })
    .get('/candles/:symbol', candles, async (c) => {
      const [{ symbol }, { to, limit }] = [c.req.valid('param'), c.req.valid('query')];
      const { models, until } = await desk.extent(symbol);
      const { interval } = models;
      const request = {
        symbol,
        interval,
        count: limit,
        to: formatInstant(Math.min(until, to ? Date.parse(to) : Infinity)),
      };
      const { candles, source } = await sharedCandles(request, () =>
        loadCandles({ ...request, home, endpoints: context.endpoints, now: now() }),
      );
      const { time, open, high, low, close, volume } = candles;
      return c.json({
        symbol,
        interval,
        source,
        candles: {
          time: Array.from(time, formatInstant),
          open: Array.from(open),
          high: Array.from(high),
          low: Array.from(low),
          close: Array.from(close),
          volume: volume && Array.from(volume),
        },
      });
    });
}) satisfies RouteGroup;
