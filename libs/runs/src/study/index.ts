import { settingsFor } from '@rangecast/forecast/options';
import { planStudy, runStudy, type StudyRequest, type StudyResult } from '@rangecast/study';
import type { StartedRun } from '../run.ts';
import type { Runner, StartOptions } from '../runner.ts';

export interface StudyOptions extends StartOptions<StudyResult> {
  /** A folder for the rows that the classifiers get. */
  exportRows?: string;
}

/** `request` has passed `studyRequestSchema`. One that contradicts itself is refused before a run is recorded. */
export async function startStudy(
  runner: Runner,
  request: StudyRequest,
  { exportRows, ...options }: StudyOptions = {},
): Promise<StartedRun<StudyResult>> {
  planStudy(request);
  return runner.start(
    'study',
    request,
    (run) =>
      runStudy(request, {
        ...run,
        onProgress: run.progress,
        exportRows,
        keepVersions: settingsFor(run.config, request.symbol).keep_versions,
      }),
    options,
  );
}
