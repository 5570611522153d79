import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, get, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, quantiles } from '@rangecast/evaluation';
import { cliFile } from '@rangecast/testing';
import autocannon from 'autocannon';
import { bestMs, type Suite } from '../suite.ts';

const TOKEN = 'benchmark';
const PACED_PER_SECOND = 500;
const PACED_SECONDS = 8;
const TRAININGS = 500;

async function call<Reply>(url: string, method = 'GET', body?: string): Promise<Reply> {
  const reply = await fetch(url, { method, body, headers: { authorization: `Bearer ${TOKEN}` } });
  if (!reply.ok) throw new Error(`${url} was refused: ${await reply.text()}`);
  return (await reply.json()) as Reply;
}

/** Starts a run through the API, and resolves once it has succeeded. */
async function run(url: string, path: string, pollMs: number): Promise<void> {
  const { run_id, id = run_id } = await call<Record<string, string>>(`${url}/api/${path}`, 'POST');
  for (;;) {
    await sleep(pollMs);
    const record = await call<{ status: string }>(`${url}/api/runs/${id}`);
    if (record.status === 'succeeded') return;
    if (record.status !== 'running') throw new Error(`A run failed: ${JSON.stringify(record)}`);
  }
}

const train = (url: string, query: string, pollMs: number): Promise<void> =>
  run(url, `train/DEMO?${query}`, pollMs);

/** One caller's wait for each of the heavier routes. A run is timed until it is seen to have ended. */
async function* routes(url: string): ReturnType<Suite> {
  const { candles } = await call<{ candles: object }>(`${url}/api/candles/DEMO?limit=1000`);
  const body = JSON.stringify(candles);
  const jobs: [name: string, repeats: number, work: () => Promise<unknown>][] = [
    ['POST /api/predict, 1,000 candles', 100, () => call(`${url}/api/predict/DEMO`, 'POST', body)],
    ['The same with explain', 100, () => call(`${url}/api/predict/DEMO?explain`, 'POST', body)],
    ['GET /api/candles, 10,000', 10, () => call(`${url}/api/candles/DEMO?limit=10000`)],
    ['POST /api/train, 5,000 samples, standard', 3, () => train(url, 'samples=5000&recipe=standard', 5)],
    ['POST /api/train, 5,000 samples, anchored', 3, () => train(url, 'samples=5000', 5)],
    [
      'POST /api/backtest, a month on 5,000 samples',
      2,
      () => run(url, 'backtest/DEMO?samples=5000&from=2025-01-01&to=2025-02-01', 20),
    ],
    [
      'POST /api/study, one forest search',
      1,
      () => run(url, 'study/DEMO?bar=60&ahead=120&model=forest&from=2025-01-06&to=2025-01-11', 20),
    ],
  ];
  for (const [name, repeats, work] of jobs) yield { name, ms: await bestMs(repeats, work) };
}

async function predictionsPerSecond(url: string, duration: number): Promise<number> {
  const result = await autocannon({ url: `${url}/api/predict/DEMO`, connections: 20, duration });
  if (result.non2xx + result.errors > 0) throw new Error('Some predictions failed.');
  return result['2xx'] / result.duration;
}

/** Requests leave on a fixed timetable, whether or not earlier ones have returned, so a stall counts in full. */
async function latenciesDuring(url: string, work: Promise<unknown>): Promise<Float64Array> {
  const agent = new Agent({ keepAlive: true });
  const timeOne = async (): Promise<number> => {
    const sentAt = performance.now();
    const [reply] = (await once(get(`${url}/api/predict/DEMO`, { agent }), 'response')) as [IncomingMessage];
    await once(reply.resume(), 'end');
    if (reply.statusCode !== 200) throw new Error(`A prediction got ${reply.statusCode}.`);
    return performance.now() - sentAt;
  };
  const timed: Promise<number>[] = [];
  const startedAt = performance.now();
  const pace = setInterval(() => {
    while (timed.length < ((performance.now() - startedAt) * PACED_PER_SECOND) / 1000) timed.push(timeOne());
  }, 1);
  await work.finally(() => clearInterval(pace));
  return Float64Array.from(await Promise.all(timed).finally(() => agent.destroy()));
}

/** Trainings follow each other without a pause, so the time includes saving them and serving their models. */
async function p99WhileTraining(url: string, recipe: string): Promise<number> {
  const keepTraining = async (until: number): Promise<void> => {
    while (performance.now() < until) await train(url, `samples=5000&recipe=${recipe}`, 50);
  };
  return quantiles(
    await latenciesDuring(url, keepTraining(performance.now() + PACED_SECONDS * 1000)),
    [0.99],
  )[0];
}

/** Resident megabytes after each training and a prediction from it. */
async function memoryOverTrainings(url: string): Promise<number[]> {
  const megabytes: number[] = [];
  while (megabytes.length < TRAININGS) {
    await train(url, 'samples=500', 10);
    await (await fetch(`${url}/api/predict/DEMO`)).arrayBuffer();
    const metrics = await (await fetch(`${url}/metrics`)).text();
    megabytes.push(Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)![1]) / 1e6);
  }
  return megabytes;
}

export const suite: Suite = async function* () {
  const home = mkdtempSync(join(tmpdir(), 'rangecast-serving-'));
  const server = spawn(process.execPath, [cliFile, 'serve', '--demo', '--json', '--port=0', '--home', home], {
    env: { ...process.env, RANGECAST_API_TOKEN: TOKEN, RANGECAST_REDIS_URL: '' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  try {
    const [line] = (await Promise.race([once(createInterface(server.stdout), 'line'), exited])) as unknown[];
    if (typeof line !== 'string') throw new Error('rangecast serve did not start.');
    const { url } = JSON.parse(line) as { url: string };

    await predictionsPerSecond(url, 2);
    const value = await predictionsPerSecond(url, 5);
    yield { name: 'GET /api/predict, on one thread', value, unit: 'requests/s', atLeast: 5000 };

    for (const recipe of ['anchored', 'standard']) {
      const name = `p99 at ${PACED_PER_SECOND} a second, while training ${recipe} on 5,000 samples`;
      yield { name, value: await p99WhileTraining(url, recipe), unit: 'ms', atMost: 10 };
    }

    // The first hundred fill the retained versions and run records, and let the heaps find their size.
    const megabytes = Float64Array.from(await memoryOverTrainings(url));
    const [early, late] = [median(megabytes.subarray(100, 200)), median(megabytes.subarray(-100))];
    yield { name: `Memory after ${TRAININGS} trainings`, value: late, unit: 'MB' };
    yield {
      name: 'Its growth from the second hundred to the fifth',
      value: 100 * (late / early - 1),
      unit: '%',
      atMost: 10,
    };
    yield* routes(url);
  } finally {
    server.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  }
};
