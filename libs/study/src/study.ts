import { join } from 'node:path';
import type { ClassifierKind } from '@rangecast/classifiers';
import type { Executor } from '@rangecast/compute';
import { RangecastError } from '@rangecast/errors';
import { pipSize } from '@rangecast/features/ticks';
import type { Endpoints } from '@rangecast/market-data';
import { greatest, groups, sum } from 'd3-array';
import pMap from 'p-map';
import { Experiment, type Trial } from './experiment.ts';
import { planStudy, type Setting, settingName, settingSlug } from './plan.ts';
import { type OnProgress, StudyProgress } from './progress.ts';
import { type Protocol, type StudyRequest, tickSourceOf } from './request/index.ts';
import type { StudyResult } from './result.ts';
import { saveWinner } from './saved.ts';
import { barsFor, describeTask } from './tasks/describe.ts';
import { msSince } from './tasks/fit.ts';
import { loadTask } from './tasks/load.ts';

/** What the study needs from whoever runs it. */
export interface Surroundings {
  home: string;
  executor: Executor;
  signal?: AbortSignal;
  endpoints?: Endpoints;
  /** Epoch milliseconds. */
  now: () => number;
}

export interface StudySurroundings extends Surroundings {
  onProgress: OnProgress;
  /** A folder for the rows that the classifiers get. It is no part of a request, which may come from afar. */
  exportRows?: string;
  /** How many versions of a saved classifier to keep. */
  keepVersions: number;
}

const NO_VOLUMES = 'The ticks have no volumes, so the volume features F1 to F4 were left out.';

/** Relative times of a model with its search, for each usable row. Only the progress depends on them. */
const COST_PER_ROW: Record<ClassifierKind, number> = { svm: 4, mlp: 2, forest: 1, boost: 1 };
/** About this share of the usable rows is left to train on. */
const TRAINING_SHARE = 0.35;

function costOf(model: ClassifierKind, usableRows: number, { svm_rows }: StudyRequest): number {
  return (
    1 + COST_PER_ROW[model] * Math.min(usableRows, model === 'svm' ? svm_rows / TRAINING_SHARE : Infinity)
  );
}

/** The best of each setting and protocol by validation score. With fixed params there is only one to choose. */
function winnersOf(trials: Trial[]): Trial[] {
  const rivals = groups(trials, ({ result }) => `${settingSlug(result)} ${result.protocol}`);
  return rivals.flatMap(([, group]) => greatest(group, ({ result }) => result.validation_score ?? 0) ?? []);
}

/** Loads the ticks, tries each model on each setting under each protocol, and saves the winners if asked. */
export async function runStudy(request: StudyRequest, surroundings: StudySurroundings): Promise<StudyResult> {
  const { home, executor, signal, endpoints, now, onProgress, exportRows } = surroundings;
  const { settings, models } = planStudy(request);
  const { symbol, search, svm_rows, closure, seed } = request;
  const start = performance.now();

  const lengths = [...new Set(settings.map(({ bar_s }) => bar_s))].map((bar_s) => ({ bar_s, closure }));
  const { bars, notes, ...ticks } = await executor.run(
    loadTask,
    { ticks: { ...tickSourceOf(request), home, endpoints, now: now() }, bars: lengths },
    { signal, onProgress: (fraction) => onProgress(0, `reading ticks, ${Math.floor(100 * fraction)}%`) },
  );
  const load = msSince(start);
  const { exploration, ...description } = await executor.run(
    describeTask,
    { bars, settings, inputs: request.features },
    { signal },
  );
  const { decimals, has_volume, bid } = bars[0];
  const pip = request.pip ?? pipSize(decimals, bid.price[0] ?? 1);

  const progress = new StudyProgress(onProgress);
  const jobs = description.class_counts.flatMap(({ counts, ...setting }) =>
    request.protocol.flatMap((protocol) =>
      models.map((model) => {
        const name = `${model}, ${settingName(setting)}, ${protocol}`;
        return { setting, protocol, model, report: progress.add(name, costOf(model, sum(counts), request)) };
      }),
    ),
  );
  const folderFor = (setting: Setting, protocol: Protocol): string | undefined =>
    exportRows &&
    join(exportRows, jobs.length === models.length ? '' : `${settingSlug(setting)}-${protocol}`);
  // Jobs start in order, so only the experiments in hand hold their rows in memory.
  let experiment: Experiment;
  const outcomes = await pMap(
    jobs,
    async ({ setting, protocol, model, report }) => {
      if (model === models[0]) {
        const rowsFolder = folderFor(setting, protocol);
        experiment = new Experiment({
          request,
          models,
          setting,
          protocol,
          bars: barsFor(bars, setting),
          pip,
          rowsFolder,
          executor,
          signal,
        });
      }
      const outcome = await experiment.trial(model, report).catch((error: unknown) => {
        if (!(error instanceof RangecastError) || error.code !== 'insufficient_data') throw error;
        return { ...setting, protocol, model, reason: error.message };
      });
      report(1);
      return outcome;
    },
    { concurrency: executor.concurrency },
  );
  const trials = outcomes.filter((outcome) => 'result' in outcome);
  const skipped = outcomes.filter((outcome) => 'reason' in outcome);
  if (trials.length === 0 || !exploration)
    throw new RangecastError(
      'insufficient_data',
      `Insufficient data for ${settingName(skipped[0])}: ${skipped[0].reason}`,
    );

  const data = { ...ticks, decimals, pip, ...description };
  const saved = [];
  for (const winner of winnersOf(trials)) {
    winner.result.is_winner = true;
    if (request.save && winner.result.protocol === 'forward')
      saved.push(await saveWinner(winner, { request, data, has_volume }, surroundings));
  }
  return {
    symbol: symbol ?? null,
    results: trials.map(({ result }) => result),
    skipped,
    saved,
    warnings: has_volume ? notes : [...notes, NO_VOLUMES],
    options: { search, svm_rows, closure, seed },
    data,
    exploration,
    timings_ms: { load, total: msSince(start) },
  };
}
