import { resolve } from 'node:path';
import { inlineExecutor } from '@rangecast/compute';
import { parseOptions } from '@rangecast/errors';
import { readEnvironment } from '@rangecast/runs/environment';
import type { ClassifyRequestInput, ClassifyResult, StudyRequestInput, StudyResult } from '@rangecast/study';
import type { RangecastOptions } from './workflows.ts';

export type {
  ClassifyRequestInput,
  ClassifyResult,
  ModelResult,
  StudyRequestInput,
  StudyResult,
} from '@rangecast/study';

export type ClassifyTicksOptions = Pick<RangecastOptions, 'home' | 'endpoints'> & { signal?: AbortSignal };

export interface StudyOptions extends RangecastOptions {
  signal?: AbortSignal;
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
  { signal, exportRows, onProgress, ...options }: StudyOptions = {},
): Promise<StudyResult> {
  const { home = '.', ...settings } = { ...readEnvironment(process.env), ...options };
  const { openRunner } = await import('@rangecast/runs');
  const runner = await openRunner({ ...settings, home: resolve(home) });
  try {
    const [{ startStudy }, { studyRequestSchema }] = await Promise.all([
      import('@rangecast/runs/study'),
      import('@rangecast/study'),
    ]);
    const { done } = await startStudy(runner, parseOptions(studyRequestSchema, request), {
      signal,
      exportRows,
      onProgress,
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
  options: ClassifyTicksOptions = {},
): Promise<ClassifyResult> {
  const library = await import('@rangecast/study');
  const { home = '.', endpoints, signal } = { ...readEnvironment(process.env), ...options };
  const surroundings = { home: resolve(home), endpoints, signal, now: Date.now, executor: inlineExecutor };
  return library.classifyTicks(parseOptions(library.classifyRequestSchema, request), surroundings);
}
