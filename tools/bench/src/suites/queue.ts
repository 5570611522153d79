import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasRedisServer, startTestRedis, type TestRedis } from '@rangecast/compute/test-redis';
import { seededRandom } from '@rangecast/kernels';
import { cliFile, removeScratchFolders, runCli, scratchFolder } from '@rangecast/testing';
import { walkCandles } from '@rangecast/testing/candles';
import { startBinance } from '@rangecast/testing/exchange';
import type { Comparison, Figure, Suite } from '../suite.ts';

const SYMBOLS = Array.from({ length: 100 }, (_, index) => `COIN${index}`);
const TARGET = 1.7;

/** Loaded into a command, this prints the processor time of all its threads as it exits. */
const REPORT_CPU = `--import=data:text/javascript,process.on('exit',()=>console.error('cpu_us',process.cpuUsage().user+process.cpuUsage().system))`;
const cpuMsIn = (stderr: string): number =>
  Math.max(...[...stderr.matchAll(/cpu_us (\d+)/g)].map(([, us]) => Number(us))) / 1000;

async function redisCounters({ client }: TestRedis): Promise<Record<'cpuMs' | 'bytes', number>> {
  const info = await client.info();
  const read = (name: string): number => Number(new RegExp(`^${name}:([\\d.]+)`, 'm').exec(info)![1]);
  return {
    cpuMs: 1000 * (read('used_cpu_sys') + read('used_cpu_user')),
    bytes: read('total_net_input_bytes') + read('total_net_output_bytes'),
  };
}

async function startWorker(env: Record<string, string>): Promise<() => Promise<number>> {
  const worker: ChildProcess = spawn(process.execPath, [cliFile, 'worker', '--threads', '1'], {
    env: { ...process.env, ...env },
  });
  let stderr = '';
  worker.stderr!.on('data', (text: Buffer) => (stderr += text.toString()));
  await once(worker.stdout!, 'data');
  return async () => {
    worker.kill();
    await once(worker, 'close');
    return cpuMsIn(stderr);
  };
}

/** Times the whole `train` command. Processor times and bytes are for one symbol. */
async function timeRun(args: string[], workers: number, redis: TestRedis, binanceUrl: string) {
  const env = { RANGECAST_REDIS_URL: redis.url, RANGECAST_BINANCE_URL: binanceUrl, NODE_OPTIONS: REPORT_CPU };
  const stops = await Promise.all(Array.from({ length: workers }, () => startWorker(env)));
  const before = await redisCounters(redis);
  const startedAt = performance.now();
  const { status, stderr } = await runCli(args, env);
  const ms = performance.now() - startedAt;
  const after = await redisCounters(redis);
  const workerMs = (await Promise.all(stops.map((stop) => stop()))).reduce((sum, each) => sum + each);
  assert.equal(status, 0, stderr);
  const { length } = SYMBOLS;
  return {
    ms,
    workerMs: workerMs / length,
    coordinatorMs: cpuMsIn(stderr) / length,
    redisMs: (after.cpuMs - before.cpuMs) / length,
    redisMb: (after.bytes - before.bytes) / length / 1e6,
  };
}

async function* compare(
  recipe: string,
  samples: number,
  redis: TestRedis,
): AsyncIterable<Comparison | Figure> {
  const markets = SYMBOLS.map(
    (symbol, seed) => [symbol, walkCandles(samples + 1300, seededRandom(seed))] as const,
  );
  const end = markets[0][1].time.at(-1);
  const binance = await startBinance({ candles: Object.fromEntries(markets), now: end });
  try {
    const home = scratchFolder();
    writeFileSync(join(home, 'rangecast.config.json'), JSON.stringify({ samples, keep_versions: 1 }));
    const train = ['train', ...SYMBOLS, '--home', home, '--to', new Date(end).toISOString(), '--json'];
    // This fills the store, so that the timed runs download nothing.
    await runCli([...train, '--horizon', 'position'], { RANGECAST_BINANCE_URL: binance.url });
    const args = [...train, '--recipe', recipe, '--threads', '1'];
    const one = await timeRun(args, 1, redis, binance.url);
    const two = await timeRun(args, 2, redis, binance.url);
    const job = `${recipe}, ${samples} samples`;
    yield {
      name: `${job}, 100 symbols on two workers`,
      ms: two.ms,
      peers: [{ name: 'one worker', ms: one.ms, target: TARGET }],
    };
    yield { name: `${job}, workers' processor time`, value: two.workerMs, unit: 'ms a symbol' };
    yield { name: `${job}, coordinator's processor time`, value: two.coordinatorMs, unit: 'ms a symbol' };
    yield { name: `${job}, Redis's processor time`, value: two.redisMs, unit: 'ms a symbol' };
    yield { name: `${job}, bytes in and out of Redis`, value: two.redisMb, unit: 'MB a symbol' };
  } finally {
    await binance.close();
    removeScratchFolders();
  }
}

export const suite: Suite = async function* ({ large }) {
  if (!hasRedisServer) return console.log('  Skipped: redis-server is not on the PATH.');
  const redis = await startTestRedis();
  try {
    yield* compare('standard', 5000, redis);
    if (!large) return;
    yield* compare('standard', 25_000, redis);
    yield* compare('anchored', 5000, redis);
  } finally {
    await redis.stop();
  }
};
