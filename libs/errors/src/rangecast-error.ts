/** The CLI maps each code to an exit status, and the API to an HTTP status. */
export type ErrorCode =
  | 'invalid_input' // an option, argument or config value
  | 'invalid_data' // the contents of a file or of a request's rows
  | 'insufficient_data'
  | 'limit_exceeded'
  | 'not_found'
  | 'unknown_symbol'
  | 'not_trained'
  | 'stale_data'
  | 'conflict' // the request contradicts what is stored
  | 'already_training'
  | 'cancelled'
  | 'timeout'
  | 'exchange_unreachable'
  | 'exchange_refused'
  | 'queue_unavailable'
  | 'damaged_model'
  | 'unsupported_model'
  | 'feature_mismatch'
  | 'missing_peer'
  | 'storage_failed'
  | 'unauthorized'
  | 'rate_limited'
  | 'internal';

export interface PlainError {
  code: ErrorCode;
  message: string;
  details?: Record<string, unknown>;
}

/** A failure that a user can act on. Its message is one line: what was found, what was expected, what to do. */
export class RangecastError extends Error {
  override readonly name = 'RangecastError';
  readonly code: ErrorCode;
  readonly details: Record<string, unknown> | undefined;

  constructor(
    code: ErrorCode,
    message: string,
    options: { details?: Record<string, unknown>; cause?: unknown } = {},
  ) {
    super(message, { cause: options.cause });
    this.code = code;
    this.details = options.details;
  }

  /** Errors lose their class and fields between threads, so they travel in this form. */
  toJSON(): PlainError {
    return { code: this.code, message: this.message, ...(this.details && { details: this.details }) };
  }

  static fromJSON({ code, message, details }: PlainError): RangecastError {
    return new RangecastError(code, message, { details });
  }
}

/** Gives anything thrown a code: an abort is `cancelled`, a failed file operation `storage_failed`. */
export function asRangecastError(thrown: unknown): RangecastError {
  if (thrown instanceof RangecastError) return thrown;
  if (!(thrown instanceof Error)) return new RangecastError('internal', String(thrown));
  const options = { cause: thrown };
  if (thrown.name === 'AbortError') return new RangecastError('cancelled', 'Cancelled.', options);
  if ('syscall' in thrown && !('address' in thrown))
    return new RangecastError('storage_failed', `A file operation failed: ${thrown.message}`, options);
  return new RangecastError('internal', thrown.message, options);
}
