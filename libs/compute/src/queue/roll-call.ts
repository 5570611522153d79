import { setTimeout as sleep } from 'node:timers/promises';
import { RangecastError } from '@rangecast/errors';
import type { Redis } from 'ioredis';
import { redisFailure } from './connection.ts';
import { type Answer, type Call, channelOf, keysOf, onMessage } from './protocol.ts';

interface RollCallOptions {
  run: string;
  url: string;
  version: string;
  patienceMs: number;
  onProgress: (task: string, fraction: number) => void;
  onFailure: (error: RangecastError) => void;
}

const CALL_EVERY_MS = 200;
/** How long to wait for the rest of the workers to answer, when a run starts and when it ends. */
const STRAGGLER_MS = 1000;

/** Tells the workers that a run is going, and learns which of them take part. */
export class RollCall {
  private readonly answers = new Map<string, Answer & { at: number }>();
  private readonly cancelled: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private redisSeenAt = performance.now();
  private workerSeenAt = performance.now();

  /** `redis` carries no arrays, so that a large upload cannot delay a call. */
  constructor(
    private readonly redis: Redis,
    private readonly subscriber: Redis,
    private readonly options: RollCallOptions,
  ) {}

  /** How many tasks the workers can hold at once. */
  get slots(): number {
    return this.present().reduce((sum, { slots }) => sum + slots, 0);
  }

  /** Resolves when a worker has joined, or the signal has aborted. */
  async open(signal: AbortSignal): Promise<void> {
    const { run, patienceMs, onProgress } = this.options;
    onMessage<Answer>(this.subscriber, (answer) => {
      this.answers.set(answer.worker, { ...answer, at: performance.now() });
      if (answer.slots > 0) this.workerSeenAt = performance.now();
      for (const [task, fraction] of Object.entries(answer.progress ?? {})) onProgress(task, fraction);
    });
    this.timer = setInterval(() => this.tick(), CALL_EVERY_MS);
    await this.redis.set(keysOf(run).alive, '', 'PX', 2 * patienceMs);
    await this.subscriber.subscribe(channelOf(this.redis, `run:${run}`));
    const listeners = await this.call();
    await until(() => this.answers.size >= listeners, STRAGGLER_MS);
    await until(() => this.slots > 0 || signal.aborted, Infinity);
  }

  /** Every call repeats the cancellations, so that a worker that joins late hears of them too. */
  cancel(task: string): void {
    this.cancelled.push(task);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** Waits for the workers to leave, since until then they may write to the queue. */
  async dismiss(): Promise<void> {
    await this.redis.del(keysOf(this.options.run).alive);
    await this.call(true);
    await until(() => this.slots === 0, STRAGGLER_MS);
  }

  private present(): Answer[] {
    return [...this.answers.values()].filter(
      ({ at }) => performance.now() - at < this.options.patienceMs / 2,
    );
  }

  private call(ended = false): Promise<number> {
    const { run, version, patienceMs } = this.options;
    const call: Call = { run, version, patience_ms: patienceMs, cancelled: this.cancelled, ended };
    return this.redis.publish(channelOf(this.redis, 'workers'), JSON.stringify(call));
  }

  private tick(): void {
    const { run, url, patienceMs, onFailure } = this.options;
    const now = performance.now();
    if (now - this.redisSeenAt > patienceMs) return onFailure(redisFailure(url, 'stopped answering'));
    // A silent Redis silences the workers too, and is then the cause to report.
    if (this.redisSeenAt - this.workerSeenAt > patienceMs) return onFailure(this.noWorker());
    Promise.all([this.redis.pexpire(keysOf(run).alive, 2 * patienceMs), this.call()]).then(
      ([isAlive]) => {
        this.redisSeenAt = performance.now();
        if (!isAlive) onFailure(redisFailure(url, "lost this run's tasks"));
      },
      (error: Error) => onFailure(redisFailure(url, `failed (${error.message})`)),
    );
  }

  private noWorker(): RangecastError {
    const { url, version, patienceMs } = this.options;
    const stranger = this.present().find((answer) => answer.version !== version);
    const message = stranger
      ? `The worker ${stranger.worker} was refused: it runs version ${stranger.version}, and this is ${version}. Install the same version on every machine.`
      : `No worker answered through Redis at ${new URL(url).host} for ${patienceMs / 1000} s. Start \`rangecast worker\`, or unset RANGECAST_REDIS_URL.`;
    return new RangecastError('queue_unavailable', message);
  }
}

async function until(isDone: () => boolean, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  while (!isDone() && performance.now() < deadline) await sleep(2);
}
