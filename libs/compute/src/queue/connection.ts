import { RangecastError } from '@rangecast/errors';
import { Redis, type RedisOptions } from 'ioredis';

export const PATIENCE_MS = 10_000;

/** Names the server without its password. */
export function redisFailure(url: string, what: string): RangecastError {
  const advice = 'Check the server, or unset RANGECAST_REDIS_URL to work on this machine alone.';
  return new RangecastError('queue_unavailable', `Redis at ${new URL(url).host} ${what}. ${advice}`);
}

/** Gives a ready connection, or fails within `patienceMs`. It does not reconnect unless `options` say how. */
export async function connect(url: string, patienceMs: number, options: RedisOptions = {}): Promise<Redis> {
  if (!/^rediss?:\/\/[^/]/.test(url) || !URL.canParse(url))
    throw new RangecastError(
      'invalid_input',
      'Invalid RANGECAST_REDIS_URL: expected one like redis://host:6379.',
    );
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => null,
    disconnectTimeout: 100,
    ...options,
  });
  let cause = 'no answer';
  redis.on(
    'error',
    (error: Error) => (cause = error.message || String((error as NodeJS.ErrnoException).code)),
  );
  const deadline = setTimeout(() => redis.disconnect(), patienceMs);
  try {
    await redis.connect();
    return redis;
  } catch {
    redis.disconnect();
    throw redisFailure(url, `cannot be reached (${cause})`);
  } finally {
    clearTimeout(deadline);
  }
}
