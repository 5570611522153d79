import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { Executor } from '../task.ts';
import { connect, PATIENCE_MS } from './connection.ts';
import { Membership } from './membership.ts';
import { type Answer, type Call, channelOf, keysOf, onMessage, purgeEndedRuns } from './protocol.ts';

export interface QueueWorkerOptions {
  url: string;
  version: string;
  /** Runs the tasks. Closing the worker leaves it open. */
  pool: Executor;
  log: (message: string) => void;
}

export interface QueueWorker {
  name: string;
  /** Finishes the tasks in hand first. */
  close(): Promise<void>;
}

const SWEEP_MS = 1000;
const RECONNECT_MS = 500;

/** Takes tasks from every run of its own version. It needs Redis to start, and afterwards outlasts outages. */
export async function startQueueWorker({
  url,
  version,
  pool,
  log,
}: QueueWorkerOptions): Promise<QueueWorker> {
  const name = `${hostname()}/${process.pid}/${randomBytes(2).toString('hex')}`;
  const redis = await connect(url, PATIENCE_MS, { retryStrategy: () => RECONNECT_MS });
  // Calls, answers and locks have their own connections, so that a large result cannot delay them.
  const [control, subscriber] = [redis.duplicate(), redis.duplicate()];
  const memberships = new Map<string, Membership>();
  const refused = new Set<string>();
  let isClosing = false;
  let isConnected = true;
  let onOutage = (): void => undefined;
  const report = (error: Error): void => void (isConnected && !isClosing && log(`Redis: ${error.message}`));
  for (const connection of [control, subscriber]) connection.on('error', () => undefined);

  function answer(run: string): Promise<unknown> {
    const { slots = 0, progress = {} } = memberships.get(run) ?? {};
    const message: Answer = { worker: name, version, slots, progress };
    return control.publish(channelOf(redis, `run:${run}`), JSON.stringify(message));
  }

  async function leave(run: string): Promise<void> {
    const membership = memberships.get(run);
    if (!membership) return;
    memberships.delete(run);
    log(`Left run ${run} after ${membership.tasksDone} tasks.`);
    await membership.leave();
    await purgeEndedRuns(redis);
  }

  async function hear(call: Call): Promise<void> {
    const { run } = call;
    if (call.ended) {
      refused.delete(run);
      await leave(run);
    } else if (call.version !== version) {
      if (!refused.has(run))
        log(`Refused run ${run}: it needs version ${call.version}, and this is ${version}.`);
      refused.add(run);
    } else if (!memberships.has(run) && !isClosing) {
      memberships.set(run, new Membership(redis, control, pool, call, report));
      log(`Joined run ${run}.`);
    }
    memberships.get(run)?.hear(call);
    await answer(run);
  }

  async function leaveDeadRuns(): Promise<void> {
    for (const run of memberships.keys())
      if (isConnected && !(await control.exists(keysOf(run).alive))) await leave(run);
  }

  redis.on('close', () => {
    if (isConnected && !isClosing) log('Lost Redis. Waiting for it to return.');
    isConnected = false;
    for (const run of memberships.keys()) leave(run).catch(report);
    onOutage();
  });
  redis.on('ready', () => {
    if (!isConnected) log('Redis is back.');
    isConnected = true;
    purgeEndedRuns(redis).catch(report);
  });
  onMessage<Call>(subscriber, (call) => void hear(call).catch(report));
  await Promise.all([purgeEndedRuns(redis), subscriber.subscribe(channelOf(redis, 'workers'))]);
  const sweep = setInterval(() => void leaveDeadRuns().catch(report), SWEEP_MS);

  async function drain(): Promise<void> {
    await Promise.all([...memberships.values()].map((membership) => membership.finish()));
    await Promise.all([...memberships.keys()].map((run) => leave(run).then(() => answer(run))));
  }

  return {
    name,
    async close() {
      isClosing = true;
      if (isConnected) await Promise.race([drain(), new Promise<void>((resolve) => (onOutage = resolve))]);
      clearInterval(sweep);
      for (const connection of [redis, control, subscriber]) connection.disconnect();
    },
  };
}
