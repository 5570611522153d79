import { join } from 'node:path';
import type { ClassifierKind } from '@rangecast/classifiers';
import { RangecastError } from '@rangecast/errors';
import type { TickBars } from '@rangecast/features/ticks';
import { cross } from 'd3-array';
import pMap from 'p-map';
import { Experiment, type Trial } from './experiment.ts';
import { settingName, settingSlug, type StudyPlan } from './plan.ts';
import { StudyProgress } from './progress.ts';
import type { StudyRequest } from './request/index.ts';
import type { StudyResult } from './result.ts';
import type { StudySurroundings } from './surroundings.ts';
import { barsFor } from './tasks/describe.ts';

interface TrialsPlan extends StudyPlan {
  request: StudyRequest;
  bars: TickBars[];
  pip: number;
}

/** The relative time that each model takes for a row. Only the progress depends on these figures. */
const COST_PER_ROW: Record<ClassifierKind, number> = { svm: 12, mlp: 4, forest: 1, boost: 2 };
/** About this share of the bars is left to train on. */
const TRAINING_SHARE = 0.35;
/** Halving searches on about this many rows at most, so further rows cost only their share of the last fit. */
const SEARCHED_ROWS = 20_000;
const UNSEARCHED_COST = 0.1;

function costOf(model: ClassifierKind, bars: TickBars, { svm_rows, params, search }: StudyRequest): number {
  const rows = Math.min(1 + TRAINING_SHARE * bars.time.length, model === 'svm' ? svm_rows : Infinity);
  const searched = params ? 0 : Math.min(rows, search === 'full' ? Infinity : SEARCHED_ROWS);
  // An SVM's time grows with the square of its rows.
  const growth = model === 'svm' ? (searched || rows) / SEARCHED_ROWS : 1;
  return growth * COST_PER_ROW[model] * (searched + UNSEARCHED_COST * rows);
}

/** Tries each model on each setting under each protocol. A trial with too little data is skipped. */
export async function runTrials(
  { settings, bars: allBars, ...plan }: TrialsPlan,
  { executor, signal, onProgress, exportRows }: StudySurroundings,
): Promise<{ trials: Trial[]; skipped: StudyResult['skipped'] }> {
  const { request, models } = plan;
  const progress = new StudyProgress(onProgress);
  const pairs = cross(settings, request.protocol);
  const jobs = cross(pairs, models, ([setting, protocol], model) => {
    const bars = barsFor(allBars, setting);
    const report = progress.add(
      `${model}, ${settingName(setting)}, ${protocol}`,
      costOf(model, bars, request),
    );
    return { setting, protocol, model, bars, report };
  });

  // Jobs start in order, so only the experiments in hand hold their rows in memory.
  let experiment: Experiment;
  const outcomes = await pMap(
    jobs,
    async ({ setting, protocol, model, bars, report }) => {
      if (model === models[0]) {
        const rowsFolder =
          exportRows && join(exportRows, pairs.length > 1 ? `${settingSlug(setting)}-${protocol}` : '');
        experiment = new Experiment({ ...plan, setting, protocol, bars, rowsFolder, executor, signal });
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
  return {
    trials: outcomes.filter((outcome) => 'result' in outcome),
    skipped: outcomes.filter((outcome) => 'reason' in outcome),
  };
}
