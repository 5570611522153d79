import { availableParallelism } from 'node:os';
import { asRangecastError, RangecastError } from '@rangecast/errors';
import { Piscina } from 'piscina';
import type { Executor, RunOptions, Task } from '../task.ts';
import {
  CANCELLED,
  forPosting,
  POLL_MS,
  PROGRESS,
  PROGRESS_SCALE,
  type TaskReply,
  type TaskRequest,
} from '../thread-message.ts';

export interface PoolOptions {
  /** A module whose default export comes from `taskHandler`. */
  workerFile: URL;
  threads?: number;
  /** Lowers the threads' priority, so that a server in the same process answers first. */
  background?: boolean;
  /** For a pool that serves a queue: whoever can write to Redis must not reach this machine's disk. */
  refuseLocal?: boolean;
}

/** How long a cancelled task has to stop by itself before its thread is killed. */
const GRACE_MS = 1000;
const BACKGROUND_NICENESS = 10;

/** Starts its threads at once, so that they load while the caller prepares the work. */
export function createPool({
  workerFile,
  threads = availableParallelism(),
  background,
  refuseLocal = false,
}: PoolOptions): Executor {
  const piscina = new Piscina<TaskRequest, TaskReply>({
    filename: workerFile.href,
    minThreads: threads,
    maxThreads: threads,
    idleTimeout: Infinity,
    // A thread that sleeps in Atomics.wait would not notice its idle sockets closing.
    atomics: 'disabled',
    recordTiming: false,
    niceIncrement: background ? BACKGROUND_NICENESS : 0,
    // Flags such as --input-type belong to the host program and would stop a thread from starting.
    execArgv: [],
  });

  async function run<Input, Output>(
    { name }: Task<Input, Output>,
    input: Input,
    { signal, onProgress }: RunOptions = {},
  ): Promise<Output> {
    const control = new Int32Array(new SharedArrayBuffer(8));
    const kill = new AbortController();
    let cancelledAt = Infinity;
    let reported = 0;
    const poll = setInterval(() => {
      if (signal?.aborted) {
        Atomics.store(control, CANCELLED, 1);
        cancelledAt = Math.min(cancelledAt, performance.now());
        if (performance.now() - cancelledAt > GRACE_MS) kill.abort();
      }
      const fraction = Atomics.load(control, PROGRESS) / PROGRESS_SCALE;
      if (fraction !== reported) onProgress?.((reported = fraction));
    }, POLL_MS);
    try {
      signal?.throwIfAborted();
      const reply = await piscina.run(
        { name, input: forPosting(input), control, refuseLocal },
        { signal: kill.signal },
      );
      signal?.throwIfAborted();
      if ('error' in reply) throw RangecastError.fromJSON(reply.error);
      return reply.output as Output;
    } catch (error) {
      throw asRangecastError(signal?.aborted ? signal.reason : error);
    } finally {
      clearInterval(poll);
    }
  }

  return { concurrency: threads, run, close: () => piscina.destroy() };
}
