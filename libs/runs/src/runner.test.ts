import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { trainRequestSchema } from '@rangecast/forecast';
import { readLog, readMetadata } from '@rangecast/registry';
import { scratchFolder } from '@rangecast/testing';
import { startBinance } from '@rangecast/testing/exchange';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { openRunner } from './index.ts';
import { cancelRun, listRuns, readRun, readRunResult, trainingStatus } from './records/index.ts';

const NOW = Date.UTC(2025, 0, 1);
let binance, home, runner;

beforeAll(async () => void (binance = await startBinance({ candles: {}, now: NOW })));
afterAll(() => binance.close());
beforeEach(async () => {
  home = scratchFolder();
  runner = await openRunner({ home, threads: 1, now: () => NOW, endpoints: { binance_url: binance.url } });
  return () => runner.close();
});

const configure = (config) => writeFileSync(join(home, 'rangecast.config.json'), JSON.stringify(config));
const train = (request = {}, options = {}) =>
  runner.startTraining(trainRequestSchema.parse({ symbols: ['DEMO'], samples: 200, ...request }), options);
const ENDLESS = { recipe: 'standard', xgb_params: { n_estimators: 10_000 } };
const untilStopped = ({ signal }) => once(signal, 'abort').then(() => signal.throwIfAborted());

test('a training is recorded, and its status lasts beyond the records', async () => {
  expect(trainingStatus(home)).toEqual({ training_in_progress: false, is_trained: false });
  const { id, done } = await train({}, { trigger: 'api' });
  await done;
  expect(readRun(home, id)).toMatchObject({ status: 'succeeded', trigger: 'api', progress_pct: 100 });
  expect(readRunResult(home, id)[0].horizons.swing).toMatchObject({
    outcome: 'live',
    model_version: '1.0.0',
  });
  expect(readLog(home, 'DEMO', 'swing')[0].reason).toBe('api');

  configure({ runs: { keep: 1 } });
  await expect(train({ symbols: ['NOPE'] })).rejects.toMatchObject({ code: 'unknown_symbol' });
  expect(readdirSync(join(home, 'runs')).filter((file) => file.startsWith(id))).toEqual([]);
  expect(trainingStatus(home)).toMatchObject({
    training_in_progress: false,
    is_trained: true,
    last_training: {
      symbol: 'DEMO',
      timestamp: '2025-01-01T00:00:00.000Z',
      samples: 200,
      metrics: readMetadata(home, 'DEMO', 'scalping').metrics,
    },
    last_failure: { symbols: ['NOPE'], error: { code: 'unknown_symbol' } },
  });
});

test('a failing symbol fails the run, but not the other symbols', async () => {
  const { id, done } = await train({ symbols: ['NOPE', 'DEMO'], keep_going: true });
  expect((await done).map((result) => 'error' in result)).toEqual([true, false]);
  expect(readRun(home, id)).toMatchObject({
    status: 'failed',
    error: { message: expect.stringMatching(/^1 of 2/) },
  });
});

test('one training runs at a time, shows its progress, and can be cancelled through its record', async () => {
  configure(ENDLESS);
  const { id, done } = await train({ samples: 2000 });
  await expect(train()).rejects.toMatchObject({ code: 'already_training', details: { run_id: id } });
  await vi.waitUntil(() => trainingStatus(home).progress_pct > 0, 30_000);
  expect(trainingStatus(home)).toMatchObject({
    training_in_progress: true,
    current_symbol: 'DEMO',
    run_id: id,
  });
  expect(await (await runner.start('backtest', {}, async () => 'needs no lock')).done).toBe('needs no lock');
  cancelRun(home, id);
  await expect(done).rejects.toMatchObject({ code: 'cancelled' });
  expect(trainingStatus(home)).toMatchObject({ is_trained: false, last_failure: { status: 'cancelled' } });
  expect(() => cancelRun(home, id)).toThrow(/already ended/);
});

test('at the timeout the only thread really stops, and is free for the next training', async () => {
  configure({ ...ENDLESS, runs: { training_timeout_minutes: 0.015 } });
  await expect(train({ samples: 20_000 }).then(({ done }) => done)).rejects.toMatchObject({
    code: 'timeout',
  });
  expect(listRuns(home)[0].status).toBe('timed_out');
  configure({});
  expect((await (await train()).done)[0].outcomes.scalping).toBe('live');
});

test('a training that has lost its lock commits nothing', async () => {
  const onProgress = () => rmSync(join(home, 'runs/locks'), { recursive: true, force: true });
  const [{ error }] = await (await train({}, { onProgress })).done;
  expect(error.message).toMatch(/lost its lock/);
  expect(trainingStatus(home).is_trained).toBe(false);
});

test('a record without a live process is interrupted, and that is remembered', async () => {
  const { id, done } = await train();
  await done;
  writeFileSync(join(home, `runs/${id}.json`), JSON.stringify({ ...readRun(home, id), status: 'running' }));
  const interrupted = { training_in_progress: false, last_failure: { run_id: id, status: 'interrupted' } };
  expect(trainingStatus(home)).toMatchObject(interrupted);
  await (
    await train()
  ).done;
  expect(trainingStatus(home)).toMatchObject(interrupted);
});

test('other runs keep their results, and retention spares one that is running', async () => {
  configure({ runs: { keep: 1 } });
  const slow = await runner.start('study', {}, untilStopped);
  const ids = [];
  for (const value of [1, 2]) {
    const run = await runner.start('study', {}, async () => ({ value, bulk: 0 }), {
      stored: ({ value }) => value,
    });
    ids.push((await run.done, run.id));
  }
  expect(listRuns(home, { kind: 'study' }).map(({ id }) => id)).toEqual([ids[1], slow.id]);
  expect(ids.map((id) => readRunResult(home, id))).toEqual([undefined, 2]);
  expect(() => readRun(home, '../scheduler')).toThrow(/No run has the id/);
});

test('closing drains what ends in time, cancels the rest and starts nothing more', async () => {
  let finish;
  const quick = await runner.start('tune', {}, () => new Promise((resolve) => (finish = resolve)));
  const slow = await runner.start('tune', {}, untilStopped);
  const closed = runner.close({ drainMs: 200 });
  finish(1);
  await expect(train()).rejects.toThrow(/shutting down/);
  await closed;
  expect([quick, slow].map(({ id }) => readRun(home, id).status)).toEqual(['succeeded', 'cancelled']);
});
