import { hasRedisServer, startTestRedis } from '@rangecast/compute/test-redis';
import { listSlots, readLog, readMetadata } from '@rangecast/registry';
import { trainingStatus } from '@rangecast/runs/records';
import { runCli } from '@rangecast/testing';
import { beforeEach, describe, expect, test } from 'vitest';
import { homeWith, startCli, until } from './service.fixture.ts';

const TRAIN = ['train', 'DEMO', '--to', '2025-01-01'];
const SLOW = { recipe: 'standard', samples: 5000, xgb_params: { n_estimators: 10_000 } };

const checksums = (home) =>
  listSlots(home, 'DEMO').flatMap((slot) => readMetadata(home, 'DEMO', slot).artifacts);

test('a worker without a queue says what to set', async () =>
  expect(await runCli(['worker'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('RANGECAST_REDIS_URL'),
  }));

describe.skipIf(!hasRedisServer)('with Redis', () => {
  let redis, env;
  beforeEach(async () => {
    redis = await startTestRedis();
    env = { RANGECAST_REDIS_URL: redis.url };
    return () => redis.stop();
  });

  async function startWorker() {
    const worker = startCli(['worker'], env);
    await worker.printed(/is ready/);
    return worker;
  }
  const tasksInHand = async () => (await redis.client.keys('*:task-*:lock')).length;

  test.each(['anchored', 'standard'])('%s models are byte for byte those of a local run', async (recipe) => {
    const [local, remote] = [homeWith({ recipe }), homeWith({ recipe })];
    const worker = await startWorker();
    await Promise.all([runCli([...TRAIN, '--home', local]), runCli([...TRAIN, '--home', remote], env)]);
    expect(checksums(remote)).toHaveLength(16);
    expect(checksums(remote)).toEqual(checksums(local));
    expect(await redis.client.dbsize()).toBe(0);
    expect(await worker.stop('SIGTERM')).toMatchObject({
      status: 0,
      output: expect.stringMatching(/after [1-9]\d* tasks/),
    });
  });

  test('a worker killed in mid-task loses no task, and none is committed twice', async () => {
    const config = { recipe: 'standard', samples: 2000 };
    const [local, remote] = [homeWith(config), homeWith(config)];
    const doomed = await startWorker();
    const training = startCli([...TRAIN, '--home', remote], env);
    await until(tasksInHand);
    await doomed.stop('SIGKILL');
    expect(await tasksInHand()).toBeGreaterThan(0);
    await Promise.all([startWorker(), runCli([...TRAIN, '--home', local])]);
    expect((await training.exited).status).toBe(0);
    expect(checksums(remote)).toEqual(checksums(local));
    for (const slot of listSlots(remote, 'DEMO')) expect(readLog(remote, 'DEMO', slot)).toHaveLength(1);
    expect(await redis.client.dbsize()).toBe(0);
  });

  test('the timeout frees a remote worker, and losing Redis leaves the saved models untouched', async () => {
    await startWorker();
    const timedOut = await runCli(
      [...TRAIN, '--home', homeWith({ ...SLOW, runs: { training_timeout_minutes: 0.04 } })],
      env,
    );
    expect([timedOut.stderr, await redis.client.dbsize()]).toEqual([
      expect.stringContaining('was stopped after'),
      0,
    ]);

    const home = homeWith({ ...SLOW, recipe: 'anchored', samples: 500 });
    expect((await runCli([...TRAIN, '--home', home], env)).status).toBe(0);
    const before = checksums(home);
    const training = startCli([...TRAIN, '--home', home, '--recipe', 'standard', '--samples', '5000'], env);
    await until(() => trainingStatus(home).progress_pct > 5);
    await redis.stop();
    expect(await training.exited).toMatchObject({
      status: 5,
      output: expect.stringMatching(/^error: Redis at .*\n$/m),
    });
    expect(checksums(home)).toEqual(before);
  });
});
