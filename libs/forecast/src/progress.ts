export type OnProgress = (fraction: number) => void;

export interface Watch {
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Gives each of `count` equal parts a callback of its own, and reports their mean. */
export function progressParts(
  count: number,
  onProgress: OnProgress | undefined,
): (part: number) => OnProgress {
  const fractions = new Float64Array(count);
  let total = 0;
  return (part) => (fraction) => {
    total += fraction - fractions[part];
    fractions[part] = fraction;
    onProgress?.(Math.min(1, total / count));
  };
}

/** Waits for every promise, so that no task outlives its run, then fails like `Promise.all`. */
export async function allDone<Value>(promises: Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** Works through `items` in order, `lanes` at a time. After a failure it starts no more of them. */
export async function inLanes<Item>(
  items: Item[],
  lanes: number,
  work: (item: Item, index: number) => Promise<void>,
): Promise<void> {
  // A loop that throws closes its generator, which ends the other lanes too.
  const queue = (function* () {
    yield* items.entries();
  })();
  await allDone(
    Array.from({ length: lanes }, async () => {
      for (const [index, item] of queue) await work(item, index);
    }),
  );
}
