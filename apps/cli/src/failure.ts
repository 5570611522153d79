import { asRangecastError, type ErrorCode } from '@rangecast/errors';
import { printable, printJson } from './terminal.ts';

/** Training finished, but a model missed the acceptance thresholds. */
export const EXIT_REJECTED = 3;

const EXIT_STATUS: Partial<Record<ErrorCode, number>> = {
  already_training: 4,
  exchange_unreachable: 5,
  exchange_refused: 5,
  queue_unavailable: 5,
  cancelled: 130,
};

export function reportFailure(thrown: unknown, json: boolean, extra: object = {}): void {
  const error = asRangecastError(thrown);
  process.stderr.write(`error: ${printable(error.message)}\n`);
  if (json) printJson({ ...extra, error });
  process.exitCode = EXIT_STATUS[error.code] ?? 1;
}
