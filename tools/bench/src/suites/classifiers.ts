import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Classifiers from '@rangecast/classifiers';
import type { ClassifierKind, ParamsInput } from '@rangecast/classifiers';
import { stratifiedFolds } from '@rangecast/evaluation/search';
import { GRIDS, type SearchRequest, type SearchResult } from '@rangecast/study/search';
import {
  hasTestData,
  removeScratchFolders,
  repositoryRoot,
  runCli,
  runPeer,
  scratchFolder,
  testDataPath,
} from '@rangecast/testing';
import { bestMs, type Comparison, type Figure, type Suite } from '../suite.ts';

interface Rows {
  data: { columns: Float64Array[] };
  labels: Int32Array;
}

interface PeerFit {
  fit_ms: number;
  /** An MLP's `fit_ms` is on float32, where scikit-learn is fastest. */
  float64_fit_ms?: number;
  classify_ms: number;
  labels: number[];
}

type Fit = { kind: ClassifierKind; params: ParamsInput };
type Library = Pick<typeof Classifiers, 'classify' | 'fitClassifier'> & {
  searchClassifier(request: SearchRequest): Promise<SearchResult>;
};

const TARGETS: Partial<Record<ClassifierKind, number>> = { svm: 5, forest: 10, mlp: 3 };
const SEARCH_TARGET = 20;
/** On both sides. The slowest of scikit-learn's fits take minutes, and run once. */
const TIMING = { repeats: 3, limit_ms: 2500 };
const best = (work: () => unknown): Promise<number> => bestMs(TIMING.repeats, work, TIMING.limit_ms);

/** Winners from the thesis's tables, and the forest's defaults. */
const FITS: Fit[] = [
  { kind: 'svm', params: { C: 10, gamma: 10 } },
  { kind: 'svm', params: { C: 10, gamma: 1 } },
  { kind: 'svm', params: { C: 1, gamma: 0.1 } },
  { kind: 'forest', params: { n_estimators: 300, max_depth: 8 } },
  { kind: 'forest', params: {} },
  { kind: 'mlp', params: { hidden_layer_sizes: [21, 57], activation: 'tanh', solver: 'lbfgs' } },
  { kind: 'mlp', params: { hidden_layer_sizes: [21, 57], activation: 'relu', solver: 'adam' } },
];
/** Winners too, but scikit-learn needs about a minute for them on 10,000 rows. */
const SLOW_FITS: Fit[] = [
  { kind: 'svm', params: { C: 500, gamma: 1 } },
  { kind: 'svm', params: { C: 500, gamma: 0.1 } },
];
/** GridSearchCV takes about two minutes for each model even on so few. */
const GRID_SEARCH_ROWS = { svm: 3000, mlp: 2000, forest: 500 };

const library = (await import(pathToFileURL(join(repositoryRoot, 'dist/classifiers.js')).href)) as Library;

/** The components and labels that the study gives its classifiers under the thesis's protocol, shuffled. */
async function studyRows(bar: number): Promise<{ train: Rows; test: Rows }> {
  const folder = scratchFolder();
  const source = ['--home', folder, '--file', testDataPath('ticks/EURUSD-2021-08.csv.gz')];
  const setting = ['--bar', `${bar}`, '--ahead', `${5 * bar}`, '--protocol', 'thesis'];
  const model = ['--model', 'forest', '--params', '{"n_estimators":1}'];
  const { status, stderr } = await runCli([
    'study',
    ...source,
    ...setting,
    ...model,
    '--export-rows',
    folder,
    '--json',
  ]);
  if (status !== 0) throw new Error(stderr);
  const [train, test] = ['train.csv', 'test.csv'].map((name) => {
    const [header, ...lines] = readFileSync(join(folder, name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(','));
    const columns = header.map((_, place) => Float64Array.from(lines, (cells) => Number(cells[place])));
    return { data: { columns: columns.slice(0, -1) }, labels: Int32Array.from(columns.at(-1)) };
  });
  return { train, test };
}

function head({ data, labels }: Rows, count: number): Rows {
  return {
    data: { columns: data.columns.map((column) => column.slice(0, count)) },
    labels: labels.slice(0, count),
  };
}

const forPeer = ({ data, labels }: Rows): object => ({
  columns: data.columns.map((column) => [...column]),
  labels: [...labels],
});
const counted = ({ labels }: Rows): string => `${labels.length.toLocaleString('en-US')} rows`;
const agreement = (left: Int32Array, right: ArrayLike<number>): number =>
  left.filter((label, row) => label === right[row]).length / left.length;

async function* compareFits(
  fits: Fit[],
  train: Rows,
  test: Rows,
  peers: boolean,
): AsyncIterable<Comparison | Figure> {
  const jobs = fits.map((fit) => ({ job: 'fit', ...fit, ...TIMING }));
  const replies = peers
    ? runPeer<PeerFit[]>('classifiers.py', {
        train: forPeer(train),
        test: forPeer(test),
        jobs,
      })
    : [];
  for (const [place, { kind, params }] of fits.entries()) {
    const name = `${kind} ${JSON.stringify(params)}, ${counted(train)}`;
    const peer = replies.at(place);
    let model!: ReturnType<Library['fitClassifier']>;
    const ms = await best(() => (model = library.fitClassifier(kind, train.data, train.labels, params)));
    const target = train.labels.length >= 10_000 ? TARGETS[kind] : 2;
    const inDoubles = peer?.float64_fit_ms ? [{ name: 'on float64', ms: peer.float64_fit_ms }] : [];
    yield {
      name: `fit ${name}`,
      ms,
      peers: peer && [{ name: 'scikit-learn', ms: peer.fit_ms, target }, ...inDoubles],
    };
    const labels = library.classify(model, test.data);
    yield {
      name: `  classify ${counted(test)}`,
      ms: await best(() => library.classify(model, test.data)),
      peers: peer && [{ name: 'scikit-learn', ms: peer.classify_ms, target: 2 }],
    };
    if (!peer || train.labels.length < 10_000) continue;
    const gap = Math.abs(agreement(test.labels, labels) - agreement(test.labels, peer.labels));
    yield kind === 'svm'
      ? { name: '  same predictions', value: 100 * agreement(labels, peer.labels), unit: '%', atLeast: 99 }
      : { name: '  accuracy', value: gap, unit: "from scikit-learn's", atMost: 0.015 };
  }
}

async function timeSearch(
  kind: ClassifierKind,
  rows: Rows,
  strategy: SearchRequest['strategy'],
): Promise<SearchResult & { ms: number }> {
  const start = performance.now();
  const result = await library.searchClassifier({
    kind,
    ...rows,
    folds: stratifiedFolds(rows.labels),
    strategy,
  });
  return { ...result, ms: performance.now() - start };
}

async function* compareSearch(kind: keyof typeof GRID_SEARCH_ROWS, train: Rows): AsyncIterable<Comparison> {
  const rows = head(train, GRID_SEARCH_ROWS[kind]);
  // scikit-learn has no softmax in hidden layers and no `auto`, so it tries fewer cells than we do.
  const grid = Object.fromEntries(
    Object.entries(GRIDS[kind] as Record<string, unknown[]>).map(([name, values]) => [
      name,
      values.filter((value) => value !== 'softmax' && value !== 'auto'),
    ]),
  );
  const [peer] = runPeer<{ ms: number }[]>('classifiers.py', {
    train: forPeer(rows),
    jobs: [{ job: 'grid_search', kind, grid }],
  });
  const { ms } = await timeSearch(kind, rows, 'halving');
  yield {
    name: `search ${kind}, ${counted(rows)}`,
    ms,
    peers: [{ name: 'GridSearchCV', ms: peer.ms, target: SEARCH_TARGET }],
  };
}

async function* measureSearch(
  kind: ClassifierKind,
  train: Rows,
  withFull: boolean,
): AsyncIterable<Comparison | Figure> {
  const halving = await timeSearch(kind, train, 'halving');
  yield { name: `search ${kind}, ${counted(train)}`, ms: halving.ms };
  if (!withFull) return;
  const full = await timeSearch(kind, train, 'full');
  const winner = full.cells.find(({ params }) => JSON.stringify(params) === JSON.stringify(halving.params))!;
  yield { name: '  full search', ms: full.ms };
  yield {
    name: "  halving's winner",
    value: full.score - winner.score,
    unit: "below the full search's",
    atMost: 0.01,
  };
}

/** Everything runs on one thread, on both sides. */
export const suite: Suite = async function* ({ peers, large }) {
  if (!hasTestData) throw new Error('The classifiers suite needs real ticks. Set RANGECAST_TEST_DATA.');
  const { train, test } = await studyRows(60);
  yield* compareFits(FITS, head(train, 1000), test, peers);
  yield* compareFits(large ? [...FITS, ...SLOW_FITS] : FITS, head(train, 10_000), test, peers);
  for (const kind of ['svm', 'mlp', 'forest', 'boost'] as const) yield* measureSearch(kind, train, large);
  if (large) {
    const finer = await studyRows(5);
    yield* compareFits(FITS, head(finer.train, 30_000), head(finer.test, 10_000), peers);
    yield* compareFits(
      FITS.filter(({ kind }) => kind !== 'svm'),
      head(finer.train, 100_000),
      finer.test,
      peers,
    );
    if (peers) for (const kind of ['svm', 'mlp', 'forest'] as const) yield* compareSearch(kind, train);
  }
  removeScratchFolders();
};
