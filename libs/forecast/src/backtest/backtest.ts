import { RangecastError } from '@rangecast/errors';
import { candlesAhead, type Targets } from '@rangecast/features';
import type { Source } from '@rangecast/market-data';
import { formatDuration, formatInstant } from '@rangecast/notation';
import { datasetTask } from '../candle-tasks/index.ts';
import type { ForecastContext } from '../context.ts';
import { ATR_FEATURE } from '../fit/baselines.ts';
import { rowsForSamples } from '../fit/fit-horizon.ts';
import { summaryTask, walkTask } from '../fit-tasks/index.ts';
import type { BacktestRequest, Recipe } from '../options/index.ts';
import { planFor } from '../options/plans.ts';
import { allDone, progressParts, type Watch } from '../progress.ts';
import { type Dataset, horizonRows, usableRows } from '../rows/dataset.ts';
import { type Job, jobFor } from '../rows/request.ts';
import { columnNamed, countBelow } from '../rows/select.ts';
import { readTuned } from '../tune/tuned.ts';
import type { HorizonSummary } from './summarise.ts';
import type { Stretch } from './walk.ts';

export interface BacktestSummary {
  symbol: string;
  recipe: Recipe;
  source: Source;
  interval: string;
  samples: number;
  step: number;
  interval_level: number;
  /** The open times of the first and last candles forecast from. */
  from: string;
  to: string;
  horizons: Record<string, HorizonSummary & { horizon_length: string; tuned_until?: string }>;
  skipped: Record<string, string>;
  notes: string[];
  timings_ms: { total: number };
}

export interface Backtest {
  summary: BacktestSummary;
  /** What the forecasts' rows index. */
  time: Float64Array;
  forecasts: Record<string, { actual: Targets; stretches: Stretch[] }>;
}

interface Start {
  /** The first row at which every horizon in `usable` has all its samples behind it. */
  first: number;
  usable: Record<string, Int32Array>;
  skipped: Record<string, string>;
}

/** Tasks for each thread: enough to end together, and few enough that their inputs cost little. */
const TASKS_PER_THREAD = 8;
const DAY_MS = 86_400_000;
/** The bootstrap's periods are whole days, and at least this many horizons long. */
const HORIZONS_PER_PERIOD = 4;

function findStart(
  { symbol, from }: BacktestRequest,
  { windows }: Job,
  dataset: Dataset,
  samples: number,
): Start {
  const start: Start = {
    first: from ? countBelow(dataset.time, Date.parse(from)) : 0,
    usable: {},
    skipped: {},
  };
  for (const [horizon, window] of Object.entries(windows)) {
    const rows = usableRows(dataset, horizon);
    const needed = rowsForSamples(samples, window.candles);
    const earliest = Math.max(start.first, (rows[needed - 1] ?? Infinity) + candlesAhead(window));
    if (earliest <= (rows.at(-1) ?? -1)) {
      start.usable[horizon] = rows;
      start.first = earliest;
    } else
      start.skipped[horizon] =
        `its ${rows.length} usable rows leave none to forecast after the ${needed} that ${samples} samples take`;
  }
  if (Object.keys(start.usable).length > 0) return start;
  const [[horizon, reason]] = Object.entries(start.skipped);
  throw new RangecastError(
    'insufficient_data',
    `Insufficient data to backtest ${symbol} ${horizon}: ${reason}. Lower --samples or use more history.`,
  );
}

export async function backtest(
  request: BacktestRequest,
  context: ForecastContext,
  { signal, onProgress }: Watch = {},
): Promise<Backtest> {
  const startedAt = performance.now();
  const { symbol, step } = request;
  const { executor } = context;
  const job = jobFor(symbol, request, context);
  const { samples, recipe, settings } = job;
  if (samples === 'all')
    throw new RangecastError(
      'invalid_input',
      'A backtest trains on a fixed number of rows, and the config says all. Pass --samples.',
    );
  const data = { ...job.data, samples: undefined, samples_before: request.from ? samples : undefined };
  const { dataset, interval_ms, source, gaps, notes } = await executor.run(datasetTask, data, { signal });
  const { time } = dataset;
  const interval = formatDuration(interval_ms);
  const { usable, skipped, first } = findStart(request, job, dataset, samples);

  const planned = Object.keys(usable).map((horizon) => {
    const window = job.windows[horizon];
    const tuned = request.untuned
      ? undefined
      : readTuned(context.home, symbol, { recipe, interval, horizon_candles: window.candles });
    if (tuned && Date.parse(tuned.tuned_until) > time[first] + interval_ms)
      throw new RangecastError(
        'conflict',
        `The ${horizon} parameters of ${symbol} were tuned on candles until ${tuned.tuned_until}, and this backtest would score from ${formatInstant(time[first])}. Start it later with --from, or pass --untuned.`,
      );
    return { horizon, tuned, plan: planFor(settings, recipe, window, interval_ms, tuned?.params) };
  });

  const trainings = planned.length * Math.ceil((time.length - first) / step);
  const stretchRows = step * Math.ceil(trainings / (executor.concurrency * TASKS_PER_THREAD));
  const starts = Array.from(
    { length: Math.ceil((time.length - first) / stretchRows) },
    (_, at) => first + at * stretchRows,
  );
  const part = progressParts(planned.length * starts.length, onProgress);
  const walked = await allDone(
    planned.map(async ({ horizon, tuned, plan }, index) => {
      const shared = { rows: horizonRows(dataset, horizon), usable: usable[horizon], plan, samples, step };
      const stretches = await allDone(
        starts.map(async (start, at) => {
          const onPart = part(index * starts.length + at);
          const input = { ...shared, first: start, end: Math.min(time.length, start + stretchRows) };
          const stretch = await executor.run(walkTask, input, { signal, onProgress: onPart });
          onPart(1);
          return stretch;
        }),
      );
      const actual = dataset.targets[horizon];
      const horizonMs = plan.window.candles * interval_ms;
      const period_ms = DAY_MS * Math.ceil((HORIZONS_PER_PERIOD * horizonMs) / DAY_MS);
      const atr = columnNamed(dataset.features, ATR_FEATURE);
      const scores = await executor.run(
        summaryTask,
        { ...actual, time, atr, level: plan.interval_level, period_ms, stretches },
        { signal },
      );
      const summary = {
        horizon_length: formatDuration(horizonMs),
        ...(tuned && { tuned_until: tuned.tuned_until }),
        ...scores,
      };
      return { horizon, summary, actual, stretches };
    }),
  );

  return {
    summary: {
      symbol,
      recipe,
      source,
      interval,
      samples,
      step,
      interval_level: settings.interval_level,
      from: formatInstant(time[first]),
      to: formatInstant(time[Math.max(...Object.values(usable).map((rows) => rows.at(-1)))]),
      horizons: Object.fromEntries(walked.map(({ horizon, summary }) => [horizon, summary])),
      skipped,
      notes:
        gaps.length > 0 ? [...notes, `Gaps in the candles: ${gaps.length}. No target spans one.`] : notes,
      timings_ms: { total: Math.round(performance.now() - startedAt) },
    },
    time,
    forecasts: Object.fromEntries(
      walked.map(({ horizon, actual, stretches }) => [horizon, { actual, stretches }]),
    ),
  };
}
