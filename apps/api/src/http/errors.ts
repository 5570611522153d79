import { asRangecastError, type ErrorCode, type PlainError, type RangecastError } from '@rangecast/errors';
import type { Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';

/** Every failure's body holds this, whatever else it holds. */
export interface ErrorBody {
  error: PlainError;
}

export const HTTP_STATUS = {
  invalid_input: 400,
  invalid_data: 400,
  insufficient_data: 400,
  feature_mismatch: 400,
  unauthorized: 401,
  not_found: 404,
  unknown_symbol: 404,
  not_trained: 404,
  conflict: 409,
  already_training: 409,
  limit_exceeded: 413,
  rate_limited: 429,
  internal: 500,
  damaged_model: 500,
  unsupported_model: 500,
  storage_failed: 500,
  missing_peer: 501,
  exchange_refused: 502,
  exchange_unreachable: 503,
  queue_unavailable: 503,
  stale_data: 503,
  cancelled: 503,
  timeout: 504,
} as const satisfies Record<ErrorCode, ContentfulStatusCode>;

/** An error as a caller sees it: advice about flags is put in the API's terms, and a bug's text stays in the log. */
export function publicError(thrown: unknown): PlainError {
  const error = asRangecastError(thrown).toJSON();
  if (error.code === 'internal')
    return { code: 'internal', message: "The server failed. The cause is in the server's log." };
  const message = error.message
    .replaceAll('pass --file', 'import a file with `rangecast data import`')
    .replace(/--(at|from|to)\b/g, '`$1`');
  return { ...error, message };
}

export function errorReply(
  c: Context,
  error: RangecastError,
  status: ContentfulStatusCode = HTTP_STATUS[error.code],
): Response {
  const retryAfter = error.details?.retry_after_s;
  if (typeof retryAfter === 'number' && retryAfter > 0) c.header('Retry-After', String(retryAfter));
  if (status === 401) c.header('WWW-Authenticate', 'Bearer');
  const untrained = error.code === 'not_trained' && {
    symbol: c.req.param('symbol')?.toUpperCase(),
    is_trained: false,
  };
  return c.json({ ...untrained, error: publicError(error) }, status);
}
