import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import {
  cliFile,
  hasTestData,
  removeScratchFolders,
  repositoryRoot,
  runPeer,
  scratchFolder,
  testDataPath,
} from '@rangecast/testing';
import { build } from 'esbuild';
import { bestMs, type Comparison, type Suite, type SuiteOptions } from '../suite.ts';

type Library = typeof import('@rangecast/market-data') & typeof import('@rangecast/market-data/arrow');
type Kind = 'candles' | 'ticks';

/** Three folders deep, like the module that finds the kernels. */
const BUNDLE = join(repositoryRoot, 'node_modules/.cache/rangecast/reading.mjs');
const FILES = { candles: 'candles/BTCUSDT-5m-2023-03_2025-08.csv.gz', ticks: 'ticks/EURUSD-2021-08.csv.gz' };
const THREE_YEARS_MS = 1096 * 86_400_000;

async function bundledLibrary(): Promise<Library> {
  const contents = `export * from '@rangecast/market-data'; export * from '@rangecast/market-data/arrow';`;
  await build({
    stdin: { contents, resolveDir: repositoryRoot },
    outfile: BUNDLE,
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    banner: {
      js: `import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);`,
    },
  });
  return (await import(pathToFileURL(BUNDLE).href)) as Library;
}

/** One call in a new process: its time, without imports, and the process's peak memory. */
function once(name: keyof Library, request: object): { ms: number; megabytes: number } {
  const script = `
    const library = await import(${JSON.stringify(pathToFileURL(BUNDLE))});
    const start = performance.now();
    await library.${name}(${JSON.stringify(request)});
    console.log(JSON.stringify({ ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' }),
  ) as ReturnType<typeof once>;
}

function pandas(
  { peers }: SuiteOptions,
  job: Kind | 'write',
  path: string,
  repeats: number,
): Comparison['peers'] {
  const times = peers ? runPeer<Record<string, number>>('reading.py', { job, path, repeats }) : {};
  return Object.entries(times).map(([name, ms]) => ({ name, ms, target: 1 }));
}

/** The file's rows `copies` times over, each copy moved to other years. */
function repeated(kind: Kind, text: string, copies: number): string {
  const path = join(scratchFolder(), `${kind}.csv`);
  const header = /^[a-z].*\n/i.exec(text)?.[0] ?? '';
  writeFileSync(path, header);
  for (let back = copies - 1; back >= 0; back--) {
    const shift = (stamp: string): string =>
      String(Number(stamp.slice(0, 13)) - back * THREE_YEARS_MS) + stamp.slice(13);
    const body = text.slice(header.length);
    appendFileSync(
      path,
      kind === 'ticks' ? body.replaceAll('.2021 ', `.${2021 - back} `) : body.replace(/^\d+/gm, shift),
    );
  }
  return path;
}

async function* files(library: Library, kind: Kind, options: SuiteOptions): ReturnType<Suite> {
  const packed = testDataPath(FILES[kind]);
  const text = gunzipSync(readFileSync(packed)).toString('latin1');
  const load = kind === 'candles' ? 'loadCandles' : 'loadTicks';
  const compare = async (name: string, path: string, repeats: number): Promise<Comparison> => {
    const ms = await bestMs(repeats, async () => {
      const loaded = await library[load]({ home: '', file: [path] });
      library.toArrow('candles' in loaded ? loaded.candles : loaded.ticks);
    });
    return { name: `CSV to Arrow, ${name}`, ms, peers: pandas(options, kind, path, repeats) };
  };
  yield await compare(`2,000 ${kind}`, repeated(kind, `${text.split('\n', 2000).join('\n')}\n`, 1), 20);
  yield await compare(`the file of ${kind}, gzipped`, packed, 3);
  const plain = repeated(kind, text, 1);
  yield await compare(`the file of ${kind}, unpacked`, plain, 3);
  if (!options.large) return;
  // Twelve copies of the ticks make ten million.
  const times = kind === 'ticks' ? 12 : 10;
  const large = repeated(kind, text, times);
  yield await compare(`${times} times the ${kind}`, large, 1);
  const [usual, many] = [plain, large].map((path) => once(load, { home: '', file: [path] }));
  yield {
    name: `Time for ${times} times the ${kind}`,
    value: many.ms / usual.ms,
    unit: 'times',
    atMost: 1.2 * times,
  };
  yield {
    name: `Peak memory for ${times} times the ${kind}`,
    value: many.megabytes,
    unit: 'MB',
    atMost: Math.min(1000, times * usual.megabytes),
  };
}

async function* storeAndWriting(library: Library, options: SuiteOptions): ReturnType<Suite> {
  const home = scratchFolder();
  const { candles } = await library.loadCandles({ symbol: 'DEMO', home, count: 1_000_000 });
  await library.writeTable(join(home, 'million.arrow'), candles);
  execFileSync(process.execPath, [
    cliFile,
    'data',
    'import',
    'MILLION',
    '--file',
    join(home, 'million.arrow'),
    '--home',
    home,
  ]);
  const request = { symbol: 'MILLION', home };
  yield {
    name: 'A million stored candles',
    ms: await bestMs(5, () => library.loadCandles(request)),
    budgetMs: 100,
  };
  yield {
    name: 'The same, as the first call of a process',
    ms: Math.min(...[1, 2, 3].map(() => once('loadCandles', request).ms)),
  };

  const rows = options.large ? 250_000 : 25_000;
  const ratios = (lag: number): Float32Array =>
    Float32Array.from({ length: rows }, (_, row) => candles.close[row + lag + 1] / candles.close[row] - 1);
  const columns = {
    time: candles.time.slice(0, rows),
    ...Object.fromEntries(Array.from({ length: 64 }, (_, lag) => [`lag_${lag}`, ratios(lag)])),
  };
  await library.writeTable(join(home, 'wide.arrow'), columns);
  yield {
    name: `Writing CSV, ${rows.toLocaleString('en-US')} rows of 65 columns`,
    ms: await bestMs(3, () => library.writeTable(join(home, 'wide.csv'), columns)),
    peers: pandas(options, 'write', join(home, 'wide.arrow'), 1)?.map((peer) => ({ ...peer, target: 2 })),
  };
}

export const suite: Suite = async function* (options) {
  const library = await bundledLibrary();
  try {
    if (hasTestData) for (const kind of ['candles', 'ticks'] as const) yield* files(library, kind, options);
    yield* storeAndWriting(library, options);
  } finally {
    removeScratchFolders();
  }
};
