/** One job timed for rangecast and, in the same run, for the peers that were asked for. */
export interface Comparison {
  name: string;
  ms: number;
  /** The run fails when `ms` is over this. */
  budgetMs?: number;
  /** `target` is how many times faster than the peer rangecast should be. */
  peers?: { name: string; ms: number; target?: number }[];
}

/** A figure that is not a duration, such as memory or requests a second. The run fails outside its bounds. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

export interface SuiteOptions {
  /** Also time the Python peers. */
  peers: boolean;
  /** Also run the inputs that take minutes. */
  large: boolean;
}

export type Suite = (options: SuiteOptions) => AsyncIterable<Comparison | Figure>;

/**
 * The fastest of several runs, which is the least disturbed by other processes. None starts after `limitMs`.
 * The peers are timed alike.
 */
export async function bestMs(repeats: number, work: () => unknown, limitMs = Infinity): Promise<number> {
  let best = Infinity;
  const deadline = performance.now() + limitMs;
  for (let repeat = 0; repeat < repeats && performance.now() < deadline; repeat++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}
