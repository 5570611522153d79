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
import type { Suite } from '../suite.ts';

const TOKEN = 'benchmark';
const PACED_PER_SECOND = 500;
const PACED_SECONDS = 8;
const TRAININGS = 500;

/** Trains DEMO through the API, and resolves once the run has succeeded. */
async function train(url: string, query: string, pollMs: number): Promise<void> {
  const init = { method: 'POST', headers: { authorization: `Bearer ${TOKEN}` } };
  const started = await fetch(`${url}/api/train/DEMO?${query}`, init);
  if (!started.ok) throw new Error(`A training was refused: ${await started.text()}`);
  const { run_id } = (await started.json()) as { run_id: string };
  for (;;) {
    await sleep(pollMs);
    const run = (await (await fetch(`${url}/api/runs/${run_id}`)).json()) as { status?: string };
    if (run.status === 'succeeded') return;
    if (run.status !== 'running') throw new Error(`A training failed: ${JSON.stringify(run)}`);
  }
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
  } finally {
    server.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  }
};
