import { serialize } from 'node:v8';
import { asRangecastError } from '@rangecast/errors';
import { type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Executor, Task } from '../task.ts';
import type { TaskReply } from '../thread-message.ts';
import { InputDownloads, type JobData } from './payload.ts';
import { type Call, KEY_PREFIX, keysOf } from './protocol.ts';

/** One worker's part in one run. */
export class Membership {
  /** One more than the threads, so that the next input arrives while they work. */
  readonly slots: number;
  readonly progress: Record<string, number> = {};
  tasksDone = 0;
  private cancelled = new Set<string>();
  private hasLeft = false;
  /** Task ids by their controllers, since a task whose lock ran out can come to the same worker again. */
  private readonly running = new Map<AbortController, string>();
  private readonly downloads: InputDownloads;
  private readonly consumer: Worker<JobData>;

  /** Arrays and results go over `redis`, and the tasks' locks are renewed over `control`. */
  constructor(
    private readonly redis: Redis,
    control: Redis,
    private readonly pool: Executor,
    private readonly call: Call,
    onError: (error: Error) => void,
  ) {
    this.slots = pool.concurrency + 1;
    this.downloads = new InputDownloads(redis, keysOf(call.run).array);
    this.consumer = new Worker<JobData>(call.run, (job) => this.perform(job), {
      connection: control,
      prefix: KEY_PREFIX,
      concurrency: this.slots,
      // A dead worker's tasks return to the queue soon after their locks expire.
      lockDuration: Math.ceil(call.patience_ms / 2),
      lockRenewTime: Math.ceil(call.patience_ms / 10),
      stalledInterval: Math.ceil(call.patience_ms / 10),
      maxStalledCount: 3,
      runRetryDelay: 1000,
    }).on('error', (error) => this.hasLeft || onError(error));
  }

  hear({ cancelled }: Call): void {
    this.cancelled = new Set(cancelled);
    for (const [task, id] of this.running) if (this.cancelled.has(id)) task.abort();
  }

  /** Takes no more tasks, and resolves when those in hand are done. */
  finish(): Promise<void> {
    return this.consumer.pause();
  }

  leave(): Promise<void> {
    this.hasLeft = true;
    for (const task of this.running.keys()) task.abort();
    return this.consumer.close(true);
  }

  private async perform({ id = '', name, data }: Job<JobData>): Promise<void> {
    if (this.hasLeft || this.cancelled.has(id)) return;
    const stop = new AbortController();
    this.running.set(stop, id);
    try {
      const input = await this.downloads.unpack(data);
      const onProgress = (fraction: number): void => void (this.progress[id] = fraction);
      // A pool needs only the name: its threads hold the code.
      const reply = await this.pool
        .run({ name } as Task<unknown>, input, { signal: stop.signal, onProgress })
        .then(
          (output): TaskReply => ({ output }),
          (error): TaskReply => ({ error: asRangecastError(error).toJSON() }),
        );
      if (stop.signal.aborted) return;
      await this.redis.set(keysOf(this.call.run).reply + id, serialize(reply));
      this.tasksDone++;
    } finally {
      this.running.delete(stop);
      delete this.progress[id];
    }
  }
}
