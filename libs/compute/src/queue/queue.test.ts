import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { inlineExecutor } from '../inline.ts';
import { testExecutorContract, testPool } from '../pool.fixture.ts';
import { echo, slow, spin, sum, where } from '../tasks.fixture.ts';
import { hasRedisServer, startTestRedis } from '../test-redis/index.ts';
import { openQueue, startQueueWorker } from './index.ts';

describe.skipIf(!hasRedisServer)('queue', () => {
  let redis, pool, opened, lines;
  beforeAll(() => void (pool = testPool({ refuseLocal: true })));
  afterAll(() => pool.close());
  beforeEach(async () => void ([redis, opened, lines] = [await startTestRedis(), [], []]));
  afterEach(async () => {
    for (const each of opened.reverse()) await each.close();
    await redis.stop();
  });

  const track = (resource) => (opened.push(resource), resource);
  const addWorker = (options = {}) =>
    startQueueWorker({
      url: redis.url,
      version: '1',
      pool,
      log: (line) => lines.push(line),
      ...options,
    }).then(track);
  const open = (options = {}) =>
    openQueue({ url: redis.url, version: '1', local: inlineExecutor, ...options }).then(track);
  const unavailable = (message) => ({ code: 'queue_unavailable', message: expect.stringMatching(message) });
  /** Resolves once the task is running on a worker. */
  const begin = (queue, task, input) =>
    new Promise((resolve, reject) => {
      const done = queue.run(task, input, { onProgress: () => resolve({ done }) });
      done.catch(reject);
    });

  describe('as an executor', () => {
    let queue;
    beforeEach(async () => void (queue = await addWorker().then(() => open())));
    testExecutorContract(() => queue);

    test('local tasks stay here', async () => expect(await queue.run(where, {})).toBe(where.run()));

    test('equal arrays travel once, and nothing stays in Redis afterwards', async () => {
      await redis.client.set('rangecast:mine', 'kept');
      const sums = Array.from({ length: 8 }, () => queue.run(sum, { values: new Uint8Array(1e6).fill(1) }));
      expect(await Promise.all(sums)).toEqual(Array(8).fill(1e6));
      const stats = await redis.client.info('stats');
      for (const [, bytes] of stats.matchAll(/total_net_(?:in|out)put_bytes:(\d+)/g))
        expect(Math.floor(bytes / 1e6)).toBe(1);
      await begin(queue, spin, {});
      await opened.pop().close();
      expect(await redis.client.keys('*')).toEqual(['rangecast:mine']);
    });
  });

  test('a worker that is told to stop finishes its task first', async () => {
    await addWorker();
    const { done } = await begin(await open(), slow, 600);
    await opened.shift().close();
    expect(await done).toBe(600);
  });

  test('a worker may start after the run', async () => {
    const [queue] = await Promise.all([
      open(),
      vi.waitUntil(() => redis.client.dbsize()).then(() => addWorker()),
    ]);
    expect(await queue.run(echo, 1)).toBe(1);
  });

  test('no worker, or one of another version, is a clear error', async () => {
    await expect(open({ patienceMs: 500 })).rejects.toMatchObject(unavailable(/^No worker answered/));
    await addWorker({ version: '2' });
    await expect(open({ patienceMs: 1000 })).rejects.toMatchObject(
      unavailable(/runs version 2, and this is 1/),
    );
    expect(lines).toEqual([expect.stringMatching(/^Refused run/)]);
    expect(await redis.client.dbsize()).toBe(0);
  });

  test('a bad address is named without its password', async () => {
    await expect(open({ url: 'localhost' })).rejects.toMatchObject({ code: 'invalid_input' });
    await redis.client.config('SET', 'requirepass', 'right');
    const failure = await open({ url: redis.url.replace('//', '//:secret@') }).catch((error) => error);
    expect(failure).toMatchObject(unavailable(/WRONGPASS/));
    expect(failure.message).not.toContain('secret');
  });

  test('losing Redis fails the run, and the worker serves the next one', async () => {
    await addWorker();
    const { done } = await begin(await open(), spin, {});
    await redis.stop();
    await expect(done).rejects.toMatchObject(unavailable(/^Redis at 127.0.0.1/));
    await expect(open()).rejects.toMatchObject(unavailable(/cannot be reached/));
    redis = await startTestRedis(redis.port);
    expect(await (await open()).run(echo, 1)).toBe(1);
  });

  test('a task that a worker is handed twice stops both times when the run ends', async () => {
    const signals = [];
    const run = (task, input, { signal, onProgress }) => {
      signals.push(signal);
      onProgress(0.5);
      return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    };
    await addWorker({ pool: { concurrency: 1, run } });
    const queue = await open({ patienceMs: 3000 });
    await begin(queue, spin, {});
    // As after a long pause, the task's lock is gone, so it returns to the queue.
    await redis.client.del(await redis.client.keys('*:lock'));
    await vi.waitUntil(() => signals.length === 2, { timeout: 20_000 });
    await queue.close();
    await vi.waitFor(() => expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]), {
      timeout: 5000,
    });
  });

  test.each([
    ['freezes', () => redis.signal('SIGSTOP'), /stopped answering/],
    ['is flushed', () => redis.client.flushall(), /lost this run's tasks/],
  ])('a Redis that %s fails the run', async (_, harm, message) => {
    await addWorker();
    const { done } = await begin(await open({ patienceMs: 1500 }), spin, {});
    await harm();
    await expect(done).rejects.toMatchObject(unavailable(message));
    redis.signal('SIGCONT');
  });
});
