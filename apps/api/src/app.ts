import { asRangecastError, RangecastError } from '@rangecast/errors';
import { Hono, type MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import { classifyRoutes } from './forecasts/classify.ts';
import { ForecastDesk } from './forecasts/desk.ts';
import { historyRoutes } from './forecasts/history.ts';
import { predictRoutes } from './forecasts/predict.ts';
import { streamRoutes } from './forecasts/stream.ts';
import { admission } from './http/admission.ts';
import { errorReply } from './http/errors.ts';
import type { AppEnv } from './http/operation.ts';
import { modelRoutes } from './models/routes.ts';
import { upkeepRoutes } from './models/upkeep.ts';
import { type OpenApiDocument, openApiDocument } from './openapi/document.ts';
import { referencePage } from './openapi/reference.ts';
import { dashboardRoutes } from './operations/dashboard.ts';
import { createMetrics } from './operations/metrics.ts';
import { serviceRoutes } from './operations/routes.ts';
import { analysisRoutes } from './runs/analyses.ts';
import { runRoutes } from './runs/records.ts';
import { trainingRoutes } from './runs/training.ts';
import type { AppOptions, Services } from './services.ts';

/** Counts and logs each request. Neither its query nor its headers reach the log, so the token cannot. */
function observing({ log, metrics }: Services): MiddlewareHandler {
  return async (c, next) => {
    const startedAt = performance.now();
    await next();
    const ms = performance.now() - startedAt;
    const labels = { method: c.req.method, route: routePath(c), status: c.res.status };
    metrics.observe(labels, ms / 1000);
    const isRoutine = labels.method !== 'POST' && labels.status !== 401;
    const level =
      labels.status === 500 ? 'error' : labels.status > 500 ? 'warn' : isRoutine ? 'debug' : 'info';
    if (!log.isLevelEnabled(level)) return;
    const error = c.error && labels.status >= 500 ? asRangecastError(c.error) : undefined;
    const stack = error?.code === 'internal' ? c.error?.stack : undefined;
    log[level](
      { ...labels, symbol: c.req.param('symbol'), ms: Math.round(ms * 10) / 10, error, stack },
      'A request was answered.',
    );
  };
}

const routesOf = (services: Services) =>
  new Hono<AppEnv>()
    .route('/api', trainingRoutes(services))
    .route('/api', predictRoutes(services))
    .route('/api', streamRoutes(services))
    .route('/api', historyRoutes(services))
    .route('/api', classifyRoutes(services))
    .route('/api', analysisRoutes(services))
    .route('/api', runRoutes(services))
    .route('/api', modelRoutes(services))
    .route('/api', upkeepRoutes(services))
    .route('/', serviceRoutes(services));

/** For Hono's typed client. */
export type AppType = ReturnType<typeof routesOf>;

export function createApp(options: AppOptions): Hono<AppEnv> {
  const { context } = options.runner;
  const desk = new ForecastDesk(context, options.config.forecast_log_days, options.log);
  const services = {
    ...options,
    home: context.home,
    now: context.now,
    desk,
    metrics: createMetrics(context.home),
  };
  const admit = admission(services);

  const app = new Hono<AppEnv>();
  let document: OpenApiDocument | undefined;
  const described = (): OpenApiDocument => (document ??= openApiDocument(app.routes));
  app.use(observing(services), (c, next) => {
    c.set('admit', admit);
    return next();
  });
  // A caller who learns here of a new live version must find it in the next forecast.
  for (const path of ['/api/training/status', '/api/runs/*', '/api/models/*'])
    app.use(path, (_, next) => next().then(() => desk.catchUp()));
  app.route('/', routesOf(services));
  app.get('/api/openapi.json', (c) => c.json(described()));
  app.get('/api/docs', (c) => c.html(referencePage(described())));
  app.route('/', dashboardRoutes());
  app.notFound((c) =>
    errorReply(
      c,
      new RangecastError('not_found', `There is no ${c.req.method} route at this path. See /api/docs.`),
    ),
  );
  app.onError((thrown, c) => errorReply(c, asRangecastError(thrown)));
  return app;
}
