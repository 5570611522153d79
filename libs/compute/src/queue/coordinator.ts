import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { deserialize } from 'node:v8';
import { asRangecastError, RangecastError } from '@rangecast/errors';
import { Queue, QueueEvents } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Executor, RunOptions, Task } from '../task.ts';
import type { TaskReply } from '../thread-message.ts';
import { connect, PATIENCE_MS, redisFailure } from './connection.ts';
import { InputUploads, type JobData } from './payload.ts';
import { KEY_PREFIX, keysOf, purgeEndedRuns } from './protocol.ts';
import { RollCall } from './roll-call.ts';

export interface QueueOptions {
  url: string;
  /** Only workers of exactly this version take part. */
  version: string;
  /** Runs the tasks marked `local`. Closing the queue leaves it open. */
  local: Executor;
  /** Gives up the wait for a first worker. */
  signal?: AbortSignal;
  /** How long Redis, or all workers, may stay silent before the run fails. */
  patienceMs?: number;
}

interface PendingTask {
  onProgress?: (fraction: number) => void;
  settle: (failure?: string) => void;
}

/** A task's own error is a reply like any other. Only a worker's trouble with Redis uses up an attempt. */
const JOB_OPTIONS = { attempts: 3, removeOnComplete: true, removeOnFail: true };

/** Rejects as soon as one of the signals aborts, since a command to a silent Redis never settles. */
function unlessAborted<Value>(work: Promise<Value>, ...signals: (AbortSignal | undefined)[]): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(asRangecastError(signals.find((signal) => signal?.aborted)?.reason));
    for (const signal of signals) signal?.addEventListener('abort', abort);
    if (signals.some((signal) => signal?.aborted)) abort();
    work
      .then(resolve, reject)
      .finally(() => signals.forEach((signal) => signal?.removeEventListener('abort', abort)));
  });
}

/** An executor for one run. It resolves once a worker has joined, and closing it leaves nothing in Redis. */
export async function openQueue({
  url,
  version,
  local,
  signal,
  patienceMs = PATIENCE_MS,
}: QueueOptions): Promise<Executor> {
  const run = randomUUID();
  const keys = keysOf(run);
  const broken = new AbortController();
  setMaxListeners(0, broken.signal);
  const fail = (error: unknown): void =>
    broken.abort(
      error instanceof RangecastError ? error : redisFailure(url, `failed (${(error as Error).message})`),
    );

  const redis = await connect(url, patienceMs);
  const [control, subscriber] = [redis.duplicate(), redis.duplicate()];
  const connections: Redis[] = [redis, control, subscriber];
  for (const connection of connections)
    connection.on('error', fail).on('end', () => fail(redisFailure(url, 'closed the connection')));

  const pending = new Map<string, PendingTask>();
  const uploads = new InputUploads(redis, keys.array);
  const rollCall = new RollCall(control, subscriber, {
    run,
    url,
    version,
    patienceMs,
    onProgress: (id, fraction) => pending.get(id)?.onProgress?.(fraction),
    onFailure: fail,
  });
  const opening = unlessAborted(rollCall.open(broken.signal), broken.signal, signal);
  const queue = new Queue<JobData>(run, { connection: redis, prefix: KEY_PREFIX, skipMetasUpdate: true });
  const events = new QueueEvents(run, { connection: redis, prefix: KEY_PREFIX, lastEventId: '0' });
  queue.on('error', fail);
  events.on('error', fail);
  events.on('completed', ({ jobId }) => pending.get(jobId)?.settle());
  events.on('failed', ({ jobId, failedReason }) => pending.get(jobId)?.settle(failedReason));

  let taskCount = 0;

  async function runRemotely(
    name: string,
    input: unknown,
    { signal, onProgress }: RunOptions,
  ): Promise<TaskReply> {
    const id = `task-${taskCount++}`;
    const { data, sent, release } = uploads.pack(input);
    const finished = new Promise<string | undefined>((settle) => pending.set(id, { settle, onProgress }));
    const exchange = async (): Promise<TaskReply> => {
      // One connection keeps its commands in order, so the arrays are there before the job is.
      await Promise.all([sent, queue.add(name, data, { ...JOB_OPTIONS, jobId: id })]);
      const failure = await finished;
      if (failure !== undefined)
        throw new RangecastError(
          'queue_unavailable',
          `The workers could not finish ${name}: ${failure}. See their logs.`,
        );
      const [reply] = await Promise.all([redis.getBuffer(keys.reply + id), redis.unlink(keys.reply + id)]);
      if (!reply) throw redisFailure(url, 'lost a result');
      return deserialize(reply) as TaskReply;
    };
    try {
      return await unlessAborted(exchange(), signal, broken.signal);
    } catch (error) {
      rollCall.cancel(id);
      if (error instanceof RangecastError) throw error;
      fail(error);
      throw broken.signal.reason;
    } finally {
      pending.get(id)?.settle('it was cancelled');
      pending.delete(id);
      release();
    }
  }

  async function close(): Promise<void> {
    fail(new RangecastError('cancelled', 'The run has ended.'));
    rollCall.stop();
    const tidy = async (): Promise<void> => {
      await Promise.all([redis.ping(), rollCall.dismiss()]);
      await purgeEndedRuns(redis);
    };
    // Where Redis is gone, the workers tidy up when they next reach it.
    await unlessAborted(tidy(), AbortSignal.timeout(patienceMs / 2)).catch(() => undefined);
    void Promise.allSettled([events.close(), queue.close()]);
    for (const connection of connections) connection.disconnect();
  }

  await opening.catch(async (error: unknown) => {
    fail(error);
    await close();
    throw broken.signal.reason;
  });

  return {
    get concurrency() {
      return Math.max(1, rollCall.slots);
    },
    async run<Input, Output>(task: Task<Input, Output>, input: Input, options: RunOptions = {}) {
      for (const stop of [options.signal, broken.signal])
        if (stop?.aborted) throw asRangecastError(stop.reason);
      if (task.local) return local.run(task, input, options);
      if (options.signal) setMaxListeners(0, options.signal);
      const reply = await runRemotely(task.name, input, options);
      if ('error' in reply) throw RangecastError.fromJSON(reply.error);
      return reply.output as Output;
    },
    close,
  };
}
