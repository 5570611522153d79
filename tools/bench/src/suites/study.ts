import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTicks, type Ticks } from '@rangecast/market-data';
import type { StudyResult } from '@rangecast/study';
import {
  hasTestData,
  removeScratchFolders,
  runCli,
  runPeer,
  scratchFolder,
  testDataPath,
} from '@rangecast/testing';
import { bestMs, type Comparison, type Figure, type Suite } from '../suite.ts';

const MONTH = testDataPath('ticks/EURUSD-2021-08.csv.gz');
const FIVE_WEEKS_MS = 35 * 86_400_000;
const FOREST = { n_estimators: 300, max_depth: 8 };
const PEAK_MEMORY = `process.on('exit', () => console.error('peak KB', process.resourceUsage().maxRSS))`;

/** A CSV of `count` ticks: the month's, repeated every five weeks. */
function writeTicks({ time, bid, ask, bid_volume, ask_volume }: Ticks, count: number): string {
  const file = join(scratchFolder(), 'ticks.csv');
  writeFileSync(file, 'time,bid,ask,bid_volume,ask_volume\n');
  const quotes = Array.from(time.subarray(0, count), (_, row) =>
    [bid[row].toFixed(5), ask[row].toFixed(5), bid_volume?.[row], ask_volume?.[row]].join(),
  );
  for (let copy = 0; copy * time.length < count; copy++) {
    const lines = quotes
      .slice(0, count - copy * time.length)
      .map((quote, row) => `${time[row] + copy * FIVE_WEEKS_MS},${quote}\n`);
    appendFileSync(file, lines.join(''));
  }
  return file;
}

async function rangecast(args: string[]): Promise<{ stdout: string; peakMb: number }> {
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(PEAK_MEMORY)}` };
  const { status, stdout, stderr } = await runCli([...args, '--json'], env);
  if (status !== 0) throw new Error(stderr);
  return {
    stdout,
    peakMb: Math.max(...[...stderr.matchAll(/peak KB (\d+)/g)].map(([, kb]) => Number(kb))) / 1024,
  };
}

async function* oneSetting(
  month: Ticks,
  count: number,
  bar_s: number,
  peers: boolean,
): AsyncIterable<Comparison | Figure> {
  const [file, home, ahead_s] = [writeTicks(month, count), scratchFolder(), 5 * bar_s];
  const source = ['EURUSD', '--home', home, '--file', file];
  const args = [
    'study',
    ...source,
    '--bar',
    `${bar_s}`,
    '--ahead',
    `${ahead_s}`,
    '--model',
    'forest',
    '--params',
    JSON.stringify(FOREST),
  ];
  const name = `${count.toLocaleString('en-US')} ticks, ${bar_s} s bars`;

  let peakMb = 0;
  const ms = await bestMs(1, async () => ({ peakMb } = await rangecast(args)));
  const script = (): unknown => runPeer('study.py', { file, bar_s, ahead_s, params: FOREST });
  yield {
    name: `study command, ${name}, one forest`,
    ms,
    peers: peers
      ? [{ name: 'a pandas and scikit-learn script', ms: await bestMs(1, script), target: 2 }]
      : [],
  };
  if (count > 1e6) yield { name: `peak memory, ${name}`, value: peakMb, unit: 'MB', atMost: 1000 };
  else {
    await rangecast([...args, '--save']);
    yield {
      name: `classify command, ${name}`,
      ms: await bestMs(3, () => rangecast(['classify', ...source])),
    };
  }
}

export const suite: Suite = async function* ({ peers, large }) {
  if (!hasTestData) return console.log('  Set RANGECAST_TEST_DATA to run this suite.');
  try {
    const { ticks } = await loadTicks({ home: '.', file: [MONTH] });
    yield* oneSetting(ticks, 90_000, 15, peers);
    yield* oneSetting(ticks, ticks.time.length, 60, peers);
    yield* oneSetting(ticks, ticks.time.length, 5, peers);
    yield* oneSetting(ticks, 10_000_000, 60, peers && large);
    if (!large) return;
    const start = performance.now();
    const { stdout, peakMb } = await rangecast(['study', '--home', scratchFolder(), '--file', MONTH]);
    const { results } = JSON.parse(stdout) as StudyResult;
    yield {
      name: `the whole study of a month, ${results.length} searches`,
      ms: performance.now() - start,
      budgetMs: 20 * 60_000,
    };
    yield { name: 'peak memory of the whole study', value: peakMb, unit: 'MB' };
  } finally {
    removeScratchFolders();
  }
};
