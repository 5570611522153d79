import { LRUCache } from 'lru-cache';

const KEPT = 16;
const SHARED_FOR_MS = 2000;

/**
 * Gives a function that does equal work once for callers who come together or soon after, and shares its
 * failure too. Work that may ask an exchange goes through it, so that a crowd is one request.
 */
export function sharedWork<Result>(
  now: () => number,
): (key: unknown, work: () => Promise<Result>) => Promise<Result> {
  const recent = new LRUCache<string, { result: Promise<Result>; expiresAt: number }>({ max: KEPT });
  return (key, work) => {
    const text = JSON.stringify(key);
    const known = recent.get(text);
    if (known && now() < known.expiresAt) return known.result;
    const fresh = { result: work(), expiresAt: Infinity };
    const settle = (): void => void (fresh.expiresAt = now() + SHARED_FOR_MS);
    fresh.result.then(settle, settle);
    recent.set(text, fresh);
    return fresh.result;
  };
}
