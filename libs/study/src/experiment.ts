import { join } from 'node:path';
import type { Classifier, ClassifierKind } from '@rangecast/classifiers';
import type { Executor } from '@rangecast/compute';
import type { TickBars } from '@rangecast/features/ticks';
import { barsAhead, type Setting } from './plan.ts';
import { published } from './published.ts';
import type { Reduction } from './reduction.ts';
import type { Protocol, StudyRequest } from './request/index.ts';
import type { ModelResult } from './result.ts';
import { searchClassifier } from './search/index.ts';
import { exportRowsTask } from './tasks/export-rows.ts';
import { fitTask, msSince } from './tasks/fit.ts';
import { type Prepared, prepareTask } from './tasks/prepare.ts';

export interface ExperimentPlan {
  request: StudyRequest;
  models: ClassifierKind[];
  setting: Setting;
  protocol: Protocol;
  bars: TickBars;
  pip: number;
  /** Where to write the rows that the classifiers get. */
  rowsFolder: string | undefined;
  executor: Executor;
  signal: AbortSignal | undefined;
}

export interface Trial {
  result: ModelResult;
  classifier: Classifier;
  reduction: Reduction;
  tested_from: string;
}

/** The share of a searched model's time that goes to the search. */
const SEARCH_SHARE = 0.85;

/** One setting under one protocol. Its rows are prepared when the first model needs them, and shared. */
export class Experiment {
  readonly #plan: ExperimentPlan;
  #allRows: Promise<Prepared> | undefined;

  constructor(plan: ExperimentPlan) {
    this.#plan = plan;
  }

  async trial(model: ClassifierKind, onProgress: (fraction: number) => void): Promise<Trial> {
    const { request, setting, protocol, executor, signal } = this.#plan;
    const { reduction, train, test, outcomes, folds, rows, baselines, tested_from } =
      await this.#rowsFor(model);

    const searchStart = performance.now();
    const found = request.params
      ? null
      : await searchClassifier(
          { kind: model, folds, strategy: request.search, seed: request.seed },
          executor,
          { signal, onProgress: (fraction) => onProgress(SEARCH_SHARE * fraction) },
        );
    const search = found ? msSince(searchStart) : 0;

    const searched = found ? SEARCH_SHARE : 0;
    const { classifier, scores, timings_ms } = await executor.run(
      fitTask,
      { kind: model, params: found?.params ?? request.params ?? {}, train, test, outcomes },
      { signal, onProgress: (fraction) => onProgress(searched + (1 - searched) * fraction) },
    );
    const result: ModelResult = {
      ...setting,
      model,
      protocol,
      params: classifier.params,
      ...scores,
      validation_score: found?.score ?? null,
      folds: folds.length,
      is_winner: false,
      baselines,
      rows,
      components: reduction.components,
      eigenvalues: [...reduction.pca.eigenvalues],
      published: published(model, setting.bar_s, setting.ahead_s),
      timings_ms: { search, ...timings_ms },
    };
    return { result, classifier, reduction, tested_from };
  }

  async #rowsFor(model: ClassifierKind): Promise<Prepared> {
    const { request, models } = this.#plan;
    if (model === 'svm' && models.length === 1) return this.#prepare(request.svm_rows);
    const all = await (this.#allRows ??= this.#prepare(null));
    return model === 'svm' && all.rows.train > request.svm_rows
      ? this.#prepare(request.svm_rows, 'svm')
      : all;
  }

  async #prepare(cap: number | null, subfolder = ''): Promise<Prepared> {
    const { request, setting, protocol, bars, pip, rowsFolder, executor, signal } = this.#plan;
    const { features: inputs, components = null, seed, params } = request;
    const input = {
      bars,
      ahead: barsAhead(setting),
      inputs,
      components,
      protocol,
      cap,
      pip,
      seed,
      with_folds: !params,
    };
    const prepared = await executor.run(prepareTask, input, { signal });
    if (rowsFolder !== undefined) {
      const tables = { train: prepared.train, test: prepared.test };
      await executor.run(exportRowsTask, { folder: join(rowsFolder, subfolder), tables }, { signal });
    }
    return prepared;
  }
}
