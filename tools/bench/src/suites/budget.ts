import { createRequire } from 'node:module';
import { type TrainingRows, trainingRowsOf } from '../peer-fits.ts';
import { bestTraining, count, withRangecast } from '../product.ts';
import { bestMs, type Suite } from '../suite.ts';

/** Milliseconds for each stage of a warm `standard` training of eight models, on two cores. */
const BUDGETS: Record<number, Record<'load' | 'features' | 'fit' | 'save', number>> = {
  500: { load: 15, features: 10, fit: 60, save: 100 },
  5000: { load: 20, features: 15, fit: 350, save: 150 },
  50_000: { load: 80, features: 60, fit: 1600, save: 150 },
};

/** ml-xgboost runs out of memory on larger inputs. */
const ML_XGBOOST_SAMPLES = 5000;

type MlXgboost = new (params: object) => { train(rows: number[][], labels: number[]): void; free(): void };

async function timeMlXgboost(sets: TrainingRows[]): Promise<number> {
  // Its loader would otherwise try to fetch a file path, and complain before it falls back.
  Reflect.deleteProperty(WebAssembly, 'instantiateStreaming');
  const XGBoost = await (createRequire(import.meta.url)('ml-xgboost') as Promise<MlXgboost>);
  const params = {
    objective: 'reg:linear',
    iterations: 100,
    max_depth: 6,
    eta: 0.1,
    subsample: 0.8,
    colsample_bytree: 0.8,
    min_child_weight: 1,
    silent: 1,
  };
  const fits = sets.flatMap(({ columns, high, low }) => {
    const rows = Array.from(high, (_, row) => columns.map((column) => column[row]));
    return [high, low].map((labels) => ({ rows, labels: Array.from(labels) }));
  });
  return bestMs(1, () => {
    for (const { rows, labels } of fits) {
      const booster = new XGBoost(params);
      booster.train(rows, labels);
      booster.free();
    }
  });
}

export const suite: Suite = () =>
  withRangecast(async function* (rangecast) {
    for (const [size, budgets] of Object.entries(BUDGETS)) {
      const samples = Number(size);
      const training = await bestTraining(rangecast, { symbols: ['DEMO'], samples, recipe: 'standard' }, 4);
      for (const stage of ['load', 'features', 'fit', 'save'] as const) {
        const hasPeer = stage === 'fit' && samples <= ML_XGBOOST_SAMPLES;
        const peers = hasPeer
          ? [{ name: 'ml-xgboost', ms: await timeMlXgboost(await trainingRowsOf(training)), target: 2 }]
          : [];
        yield {
          name: `${count(samples)} samples, ${stage}`,
          ms: training.timings_ms[stage],
          budgetMs: budgets[stage],
          peers,
        };
      }
    }
  });
