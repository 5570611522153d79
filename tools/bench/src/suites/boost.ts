// The boosting library on data that is not market data: one model on one thread, against peers on every core.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Boost from '@rangecast/boost';
import { gaussian, seededRandom } from '@rangecast/kernels';
import { removeScratchFolders, repositoryRoot, runPeer, scratchFolder } from '@rangecast/testing';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { count } from '../product.ts';
import { bestMs, type Suite, type SuiteOptions } from '../suite.ts';

const boost = (await import(pathToFileURL(join(repositoryRoot, 'dist/boost.js')).href)) as typeof Boost & {
  toOnnx(model: Boost.Model): Uint8Array;
};

interface Workload {
  name: string;
  rows: number;
  features: number;
  /** The share of values that are missing. The peers get such data as a sparse matrix. */
  missing?: number;
  isWeighted?: boolean;
  params?: Boost.Params;
  isLarge?: boolean;
}

const TARGET = 2;
const PARAMS = { n_estimators: 100, max_depth: 6, learning_rate: 0.1 };
const SINGLE_CALLS = 1000;
const EXPLAINED_ROWS = 1000;

const WORKLOADS: Workload[] = [
  { name: 'Small', rows: 1000, features: 20 },
  { name: 'Sampled', rows: 50_000, features: 50, params: { subsample: 0.8, colsample_bytree: 0.8 } },
  { name: 'Weighted', rows: 50_000, features: 50, isWeighted: true },
  { name: 'Wide', rows: 2000, features: 1000, params: { n_estimators: 20 } },
  { name: 'Sparse (95% missing)', rows: 50_000, features: 200, missing: 0.95 },
  { name: 'Absolute error', rows: 50_000, features: 20, params: { objective: 'reg:absoluteerror' } },
  { name: 'Logistic', rows: 50_000, features: 20, params: { objective: 'binary:logistic' } },
  {
    name: 'Three classes',
    rows: 20_000,
    features: 20,
    params: { objective: 'multi:softprob', num_class: 3 },
  },
  { name: 'Tall', rows: 1_000_000, features: 30, isLarge: true },
];

function simulate({ rows, features, missing = 0, isWeighted, params }: Omit<Workload, 'name'>): {
  columns: Float32Array[];
  labels: Float32Array;
  weights?: Float32Array;
} {
  const random = seededRandom(rows + features);
  const draw = (value: (row: number) => number): Float32Array =>
    new Float32Array(rows).map((_, row) => value(row));
  const columns = Array.from({ length: features }, () =>
    draw(() => (random() < missing ? NaN : 4 * random() - 2)),
  );
  const classes = params?.num_class ?? (params?.objective === 'binary:logistic' ? 2 : 0);
  const labels = draw((row) => {
    const [a, b, c, d, e] = columns.slice(0, 5).map((column) => column[row] || 0);
    const value = Math.sin(2 * a) + b * c + Math.abs(d) - e / 2 + gaussian(random);
    return classes ? Math.max(0, Math.min(classes - 1, Math.floor(value))) : value;
  });
  return { columns, labels, weights: isWeighted ? draw(() => 0.1 + 2 * random()) : undefined };
}

function save(...arrays: (Float32Array | Uint8Array)[]): string {
  const path = join(scratchFolder(), 'data');
  writeFileSync(path, Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer))));
  return path;
}

async function* fitting({ peers, large }: SuiteOptions): ReturnType<Suite> {
  for (const workload of WORKLOADS.filter(({ isLarge }) => large || !isLarge)) {
    const { name, rows, features, missing } = workload;
    const { columns, labels, weights } = simulate(workload);
    const params = { ...PARAMS, ...workload.params };
    const repeats = rows * features < 1e5 ? 5 : 2;
    const ms = await bestMs(repeats, () => boost.train({ columns }, labels, params, { weights }));
    const times =
      peers &&
      runPeer<Record<string, { ms: number }>>('boosting.py', {
        fits: [{ features: save(...columns), labels: save(labels), weights: weights && save(weights) }],
        params,
        repeats,
        sparse: missing !== undefined,
      });
    yield {
      name: `${name}, ${count(rows)} rows of ${count(features)} features`,
      ms,
      peers: times
        ? [
            { name: 'XGBoost', ms: times.xgboost.ms, target: TARGET },
            { name: 'LightGBM', ms: times.lightgbm.ms, target: TARGET },
          ]
        : [],
    };
    removeScratchFolders();
  }
}

/** onnxruntime's times for a batch and for single rows, each at its best thread count. */
async function timeOnnxRuntime(model: Boost.Model, rowMajor: Float32Array): Promise<Record<string, number>> {
  const times = { batch: Infinity, single: Infinity };
  const feed = (rows: number): Record<string, Tensor> => ({
    features: new Tensor(rowMajor.subarray(0, rows * model.num_feature), [rows, model.num_feature]),
  });
  const [all, one] = [feed(rowMajor.length / model.num_feature), feed(1)];
  // 0 lets the runtime use every core.
  for (const intraOpNumThreads of [1, 0]) {
    const session = await InferenceSession.create(boost.toOnnx(model), { intraOpNumThreads });
    times.batch = Math.min(times.batch, await bestMs(5, () => session.run(all)));
    const singles = async (): Promise<void> => {
      for (let call = 0; call < SINGLE_CALLS; call++) await session.run(one);
    };
    times.single = Math.min(times.single, await bestMs(5, singles));
    await session.release();
  }
  return times;
}

async function* serving({ peers }: SuiteOptions): ReturnType<Suite> {
  const [rows, features] = [100_000, 50];
  const { columns, labels } = simulate({ rows, features });
  const first = (length: number): Boost.Matrix => ({
    columns: columns.map((column) => column.subarray(0, length)),
  });
  const model = boost.train(first(10_000), labels.subarray(0, 10_000), PARAMS);
  const json = boost.toJson(model);
  const rowMajor = new Float32Array(rows * features).map(
    (_, at) => columns[at % features][Math.floor(at / features)],
  );
  const row = rowMajor.subarray(0, features);
  const jobs: Record<string, [name: string, work: () => unknown]> = {
    batch: [`Predict ${count(rows)} rows`, () => boost.predict(model, { columns })],
    single: [
      `Predict one row, ${count(SINGLE_CALLS)} times`,
      () => Array.from({ length: SINGLE_CALLS }, () => boost.predictRow(model, row)),
    ],
    contributions: [
      `TreeSHAP for ${count(EXPLAINED_ROWS)} rows`,
      () => boost.contributions(model, first(EXPLAINED_ROWS)),
    ],
    save: ['Write JSON', () => boost.toJson(model)],
    load: ['Read JSON', () => boost.fromJson(json)],
    onnx: ['Write ONNX', () => boost.toOnnx(model)],
  };
  const request = { rows, explained_rows: EXPLAINED_ROWS, repeats: 5 };
  const python = peers
    ? runPeer<Record<string, number>>('boosting_serving.py', {
        ...request,
        model: save(json),
        features: save(...columns),
      })
    : {};
  const runtime = peers ? await timeOnnxRuntime(model, rowMajor) : {};
  for (const [job, [name, work]] of Object.entries(jobs))
    yield {
      name,
      ms: await bestMs(request.repeats, work),
      peers: [
        { name: job === 'onnx' ? 'onnxmltools' : 'XGBoost', ms: python[job], target: TARGET },
        { name: 'onnxruntime', ms: runtime[job], target: TARGET },
      ].filter(({ ms }) => ms !== undefined),
    };
  removeScratchFolders();
}

/** The real clock rate, from a chain of multiplications: each takes 3 cycles on current x86 and Apple cores. */
async function cyclesPerMs(): Promise<number> {
  const steps = 5e6;
  const { imul } = Math;
  const chain = (): number => {
    let x = 3;
    for (let step = 0; step < steps; step++) x = imul(imul(imul(imul(x, x), x), x), x);
    return x;
  };
  return (steps * 4 * 3) / (await bestMs(8, chain));
}

/** Stumps read every value once a round, so extra features add only histogram work. One store a cycle is the limit. */
async function* histogramLoop(): ReturnType<Suite> {
  const [rows, few, many, rounds] = [50_000, 8, 64, 300];
  const { columns, labels } = simulate({ rows, features: many });
  const stumpsMs = (features: number): Promise<number> => {
    const binned = boost.binMatrix({ columns: columns.slice(0, features) });
    return bestMs(3, () =>
      boost.train(binned, labels, { max_depth: 1, n_estimators: rounds, learning_rate: 0.01 }),
    );
  };
  const ms = (await stumpsMs(many)) - (await stumpsMs(few));
  yield {
    name: 'Histogram update',
    value: (ms * (await cyclesPerMs())) / (rows * (many - few) * rounds),
    unit: 'cycles',
  };
}

export const suite: Suite = async function* (options) {
  yield* fitting(options);
  yield* serving(options);
  yield* histogramLoop();
};
