export type OnProgress = (fraction: number, detail?: string) => void;

/** An estimate from less work than this would be noise. */
const ESTIMATE_FROM = { fraction: 0.03, ms: 3000 };

function timeLeft(ms: number): string {
  const seconds = Math.ceil(ms / 5000) * 5;
  return seconds < 90 ? `about ${seconds} s left` : `about ${Math.round(seconds / 60)} min left`;
}

/** Adds up jobs of unequal cost, and estimates the time left from the pace so far. */
export class StudyProgress {
  readonly #onProgress: OnProgress;
  readonly #now: () => number;
  readonly #startedAt: number;
  #totalCost = 0;
  #doneCost = 0;

  constructor(onProgress: OnProgress, now = (): number => performance.now()) {
    this.#onProgress = onProgress;
    this.#now = now;
    this.#startedAt = now();
  }

  /** Returns the function through which the job reports its own share done. Add every job before any starts. */
  add(name: string, cost: number): (fraction: number) => void {
    this.#totalCost += cost;
    let reached = 0;
    return (fraction) => {
      this.#doneCost += cost * Math.max(0, fraction - reached);
      reached = Math.max(reached, fraction);
      const done = Math.min(1, this.#doneCost / this.#totalCost);
      const elapsed = this.#now() - this.#startedAt;
      const canEstimate = done >= ESTIMATE_FROM.fraction && done < 1 && elapsed >= ESTIMATE_FROM.ms;
      this.#onProgress(done, canEstimate ? `${timeLeft((elapsed * (1 - done)) / done)}; ${name}` : name);
    };
  }
}
