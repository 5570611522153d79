import { asRangecastError } from '@rangecast/errors';
import type { StartedRun } from '@rangecast/runs';
import { readRun } from '@rangecast/runs/records';
import type { Services } from '../services.ts';

/** Logs how a run ends. A training can fail without rejecting, so the record has the last word. */
export function logEnd({ log, home }: Services, { id, done }: StartedRun<unknown>): void {
  const report = (): void => {
    const { kind, status, error } = readRun(home, id);
    log[error ? 'warn' : 'info']({ run_id: id, kind, status, error }, 'A run ended.');
  };
  done
    .then(report, report)
    .catch((thrown) =>
      log.error(
        { run_id: id, error: asRangecastError(thrown) },
        'A run ended, and its record cannot be read.',
      ),
    );
}
