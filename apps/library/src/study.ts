import { resolve } from 'node:path';
import { inlineExecutor } from '@rangecast/compute';
import { parseOptions } from '@rangecast/errors';
import type { ClassifyRequestInput, ClassifyResult, StudyRequestInput, StudyResult } from '@rangecast/study';

export type {
  ClassifyRequestInput,
  ClassifyResult,
  ModelResult,
  StudyRequestInput,
  StudyResult,
} from '@rangecast/study';

export interface ClassifyTicksOptions {
  /** The folder that holds `trained_models/` and `data/`; by default the current one. */
  home?: string;
  signal?: AbortSignal;
}

export interface StudyOptions extends ClassifyTicksOptions {
  threads?: number;
  /** A folder for the rows that the classifiers get. */
  exportRows?: string;
  /** The detail says what is running, and how long is left. */
  onProgress?: (fraction: number, detail?: string) => void;
}

/**
 * Runs the microstructure study on a pool of threads.
 *
 * @example
 * const { results } = await study({ file: ['EURUSD.csv'], bar: 60, ahead: 300, model: 'forest' });
 */
export async function study(
  request: StudyRequestInput,
  { home = '.', threads, ...options }: StudyOptions = {},
): Promise<StudyResult> {
  const { openRunner } = await import('@rangecast/runs');
  const runner = await openRunner({ home: resolve(home), threads });
  try {
    const [{ startStudy }, { studyRequestSchema }] = await Promise.all([
      import('@rangecast/runs/study'),
      import('@rangecast/study'),
    ]);
    const { done } = await startStudy(runner, parseOptions(studyRequestSchema, request), {
      ...options,
      trigger: 'library',
    });
    return await done;
  } finally {
    await runner.close();
  }
}

/** The study's report, as one self-contained HTML page. */
export async function studyReport(result: StudyResult): Promise<string> {
  return (await import('@rangecast/study/report')).studyReport(result);
}

/** Calls the newest closed bars with the classifiers that a study saved. It runs on the calling thread. */
export async function classifyTicks(
  request: ClassifyRequestInput,
  { home = '.', signal }: ClassifyTicksOptions = {},
): Promise<ClassifyResult> {
  const library = await import('@rangecast/study');
  const surroundings = { home: resolve(home), signal, now: Date.now, executor: inlineExecutor };
  return library.classifyTicks(parseOptions(library.classifyRequestSchema, request), surroundings);
}
