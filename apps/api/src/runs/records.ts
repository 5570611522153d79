import { RangecastError } from '@rangecast/errors';
import type { BacktestSummary } from '@rangecast/forecast';
import {
  cancelRun,
  listRuns,
  readRun,
  readRunResult,
  RUN_KINDS,
  type RunKind,
} from '@rangecast/runs/records';
import type { StudyResult } from '@rangecast/study';
import { Hono } from 'hono';
import * as z from 'zod';
import { type AppEnv, getting, posting } from '../http/operation.ts';
import type { RouteGroup } from '../services.ts';
import { runSchema } from './replies.ts';

const params = z.object({ id: z.string() });

const list = getting({
  tag: 'Runs',
  summary: 'List runs, newest first',
  access: 'read',
  options: z.object({ kind: z.enum(RUN_KINDS).optional(), limit: z.int().min(1).max(1000).default(50) }),
  replies: { 200: z.object({ runs: z.array(runSchema) }) },
});

const reading = { tag: 'Runs', access: 'read', params } as const;
const show = getting({ ...reading, summary: 'Follow a run', replies: { 200: runSchema } });
const result = getting({
  ...reading,
  summary: "Read a finished run's result",
  description:
    'A backtest, a tuning or a study gives what its command prints with `--json`. A training gives a summary of each symbol.',
  replies: { 200: 'application/json' },
});
const report = getting({
  ...reading,
  summary: 'Read the report of a backtest or a study, as one HTML file',
  replies: { 200: 'text/html' },
});
const cancel = posting({
  tag: 'Runs',
  summary: 'Cancel a run',
  access: 'admin',
  params,
  replies: { 202: runSchema },
});

function resultOf(home: string, id: string): object {
  const { status, error } = readRun(home, id);
  const found = status === 'running' ? undefined : readRunResult<object>(home, id);
  if (found) return found;
  const cause = error?.message ?? `Follow it at /api/runs/${id}.`;
  throw new RangecastError('conflict', `Run ${id} has no result: its status is ${status}. ${cause}`);
}

const REPORTS: Partial<Record<RunKind, (result: object) => Promise<string>>> = {
  backtest: async (summary) =>
    (await import('@rangecast/forecast/backtest-report')).backtestHtml(summary as BacktestSummary),
  study: async (study) => (await import('@rangecast/study/report')).studyReport(study as StudyResult),
};

export const runRoutes = (({ home }) =>
  new Hono<AppEnv>()
    .get('/runs', list, (c) => c.json({ runs: listRuns(home, c.req.valid('query')) }))
    .get('/runs/:id', show, (c) => c.json(readRun(home, c.req.valid('param').id)))
    .get('/runs/:id/result', result, (c) => c.json(resultOf(home, c.req.valid('param').id)))
    .get('/runs/:id/report', report, async (c) => {
      const { id, kind } = readRun(home, c.req.valid('param').id);
      const render = REPORTS[kind];
      if (!render)
        throw new RangecastError('not_found', `A ${kind} run has no report. Read /api/runs/${id}/result.`);
      return c.html(await render(resultOf(home, id)));
    })
    .post('/runs/:id/cancel', cancel, (c) =>
      c.json(cancelRun(home, c.req.valid('param').id), 202),
    )) satisfies RouteGroup;
