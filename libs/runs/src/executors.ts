import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { Executor } from '@rangecast/compute';
import { createPool, type PoolOptions } from '@rangecast/compute/pool';
import type { QueueWorker } from '@rangecast/compute/queue';
import { RangecastError } from '@rangecast/errors';
import { distFolder } from '@rangecast/kernels';

const workerFile = new URL('worker.js', distFolder);

const MAX_THREADS = 256;

/** The count is checked by hand, so that the threads can start before zod has loaded. */
export function openPool(options: Omit<PoolOptions, 'workerFile'>): Executor {
  const { threads = 1 } = options;
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS)
    throw new RangecastError(
      'invalid_input',
      `Invalid threads ${JSON.stringify(threads)}: expected a whole number from 1 to ${MAX_THREADS}.`,
    );
  return createPool({ workerFile, ...options });
}

/**
 * Two builds of one release could fit different models, so the version ends in a hash of the task code.
 * The worker file names its chunks by their contents, and so stands for all of them.
 */
function buildVersion(): string {
  const read = (path: string): Buffer => readFileSync(new URL(path, distFolder));
  const { version } = JSON.parse(read('../package.json').toString()) as { version: string };
  const kernels = readdirSync(new URL('kernels', distFolder)).sort();
  const hash = createHash('sha256').update(read('worker.js'));
  for (const kernel of kernels) hash.update(read(`kernels/${kernel}`));
  return `${version}+${hash.digest('hex').slice(0, 8)}`;
}

/** Gives `work` the pool or, with a Redis address, a queue that lasts as long as the work. */
export async function withExecutor<Result>(
  { pool, redisUrl, signal }: { pool: Executor; redisUrl?: string; signal: AbortSignal },
  work: (executor: Executor) => Promise<Result>,
): Promise<Result> {
  if (!redisUrl) return work(pool);
  const { openQueue } = await import('@rangecast/compute/queue');
  const queue = await openQueue({ url: redisUrl, version: buildVersion(), local: pool, signal });
  try {
    return await work(queue);
  } finally {
    await queue.close();
  }
}

export interface WorkerOptions {
  redisUrl: string;
  threads?: number;
  log: (message: string) => void;
}

/** Takes tasks from the queue until it is closed. It needs no home folder. */
export async function startWorker({
  redisUrl,
  threads,
  log,
}: WorkerOptions): Promise<QueueWorker & { version: string; threads: number }> {
  const pool = openPool({ threads, refuseLocal: true });
  try {
    const { startQueueWorker } = await import('@rangecast/compute/queue');
    const version = buildVersion();
    const worker = await startQueueWorker({ url: redisUrl, version, pool, log });
    return {
      ...worker,
      version,
      threads: pool.concurrency,
      close: () => worker.close().finally(() => pool.close()),
    };
  } catch (error) {
    await pool.close();
    throw error;
  }
}
