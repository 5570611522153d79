import type { Runner } from '@rangecast/runs';
import type { RouterRoute } from 'hono/types';
import type { Logger } from 'pino';
import type { ApiConfig } from './config.ts';
import type { ForecastDesk } from './forecasts/desk.ts';
import type { Metrics } from './operations/metrics.ts';

export interface AppOptions {
  /** Its home folder and its clock are the API's too. */
  runner: Runner;
  config: ApiConfig;
  token: string;
  log: Logger;
  /** Aborts when the server begins to shut down. */
  draining: AbortSignal;
}

/** What the routes work with. */
export interface Services extends AppOptions {
  home: string;
  now: () => number;
  desk: ForecastDesk;
  metrics: Metrics;
}

/** A group only `satisfies` this: the typed client needs its return type as it is inferred. */
export type RouteGroup = (services: Services) => { routes: RouterRoute[] };
