import { RangecastError } from '@rangecast/errors';
import { Hono } from 'hono';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { type AppEnv, getting } from '../http/operation.ts';
import type { RouteGroup } from '../services.ts';
import { Broadcast, type Bulletin } from './broadcast.ts';
import { extrasSchema, symbolsSchema } from './predict.ts';

/** Proxies close a connection that is silent for long, often for a minute. */
const HEARTBEAT_MS = 15_000;

const stream = getting({
  tag: 'Forecasts',
  summary: 'Follow forecasts as server-sent events',
  description:
    'A `forecast` event holds what `/api/predict/{symbol}` gives. One comes on connecting, and one whenever a candle closes or another version goes live. An `unavailable` event holds `{symbol, error}`.',
  access: 'read',
  options: z.object({ symbols: symbolsSchema, explain: extrasSchema.shape.explain }),
  replies: { 200: 'text/event-stream' },
});

/** A slow reader is owed only the newest bulletin of each symbol, so it cannot make the server hoard them. */
async function relay(
  events: SSEStreamingApi,
  subscribe: (post: (symbol: string, bulletin: Bulletin) => void) => (() => void)[],
  draining: AbortSignal,
): Promise<void> {
  const owed = new Map<string, Bulletin>();
  let wake = (): void => undefined;
  const rouse = (): void => wake();
  const subscriptions = subscribe((symbol, bulletin) => {
    owed.set(symbol, bulletin);
    wake();
  });
  const heartbeat = setInterval(() => void (owed.size === 0 && events.write(': waiting\n\n')), HEARTBEAT_MS);
  events.onAbort(rouse);
  draining.addEventListener('abort', rouse);
  try {
    while (!events.aborted && !draining.aborted) {
      if (owed.size === 0) await new Promise<void>((resolve) => (wake = resolve));
      for (const [symbol, bulletin] of owed) {
        owed.delete(symbol);
        await events.writeSSE(bulletin);
      }
    }
  } finally {
    clearInterval(heartbeat);
    draining.removeEventListener('abort', rouse);
    for (const end of subscriptions) end();
  }
}

export const streamRoutes = (({ desk, config, draining }) => {
  const broadcast = new Broadcast(desk);
  let open = 0;
  return new Hono<AppEnv>().get('/stream', stream, (c) => {
    const { symbols, explain = false } = c.req.valid('query');
    // Hono answers HEAD with the GET handler, and nobody would ever read or close that stream.
    if (c.req.method === 'HEAD') return c.body(null, 200, { 'Content-Type': 'text/event-stream' });
    if (open >= config.max_streams)
      throw new RangecastError(
        'rate_limited',
        `${open} streams are open, which is the limit. Follow several symbols on one, or raise api.max_streams.`,
      );
    open++;
    return streamSSE(c, (events) =>
      relay(
        events,
        (post) =>
          symbols.map((symbol) => broadcast.subscribe(symbol, explain, (bulletin) => post(symbol, bulletin))),
        draining,
      ).finally(() => open--),
    );
  });
}) satisfies RouteGroup;
