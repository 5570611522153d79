const MOST_KEPT = 32;

/** Keeps recent results by the JSON of their arguments. */
export function remembered<Arguments extends unknown[], Result>(
  make: (...given: Arguments) => Result,
): (...given: Arguments) => Result {
  const results = new Map<string, Result>();
  return (...given) => {
    const key = JSON.stringify(given);
    if (!results.has(key)) {
      if (results.size === MOST_KEPT) results.clear();
      results.set(key, make(...given));
    }
    return results.get(key)!;
  };
}
