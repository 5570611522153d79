import { RangecastError } from '@rangecast/errors';

const MINUTE_MS = 60_000;

/** Gives a function that counts a client's request, and throws once it has had its share of this minute. */
export function rateLimiter(perMinute: number, now: () => number): (client: string) => void {
  const counts = new Map<string, number>();
  let minute = NaN;
  return (client) => {
    const time = now();
    if (Math.floor(time / MINUTE_MS) !== minute) counts.clear();
    minute = Math.floor(time / MINUTE_MS);
    const count = (counts.get(client) ?? 0) + 1;
    counts.set(client, count);
    if (count <= perMinute) return;
    const retry_after_s = Math.ceil((MINUTE_MS - (time % MINUTE_MS)) / 1000);
    throw new RangecastError(
      'rate_limited',
      `Over ${perMinute} requests came from this address in one minute. Wait ${retry_after_s} s, or raise api.requests_per_minute.`,
      { details: { retry_after_s } },
    );
  };
}
