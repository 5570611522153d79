import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rangecast } from '@rangecast/library';
import { loadCandles } from '@rangecast/market-data';
import { runPeer, scratchFolder } from '@rangecast/testing';
import { BTC_FILE, candlesAsCsv, SOL_FILE, type TestCandles } from '@rangecast/testing/candles';
import { timePeerFits, trainingRowsOf } from '../peer-fits.ts';
import { bestTraining, count, library, runCommand, withRangecast } from '../product.ts';
import { bestMs, type Comparison, type Suite, type SuiteOptions } from '../suite.ts';

async function newestCandles(candles: number): Promise<TestCandles> {
  return (await loadCandles({ home: '', file: [BTC_FILE], count: candles })).candles as TestCandles;
}

async function* features({ peers }: SuiteOptions): ReturnType<Suite> {
  for (const candles of [1000, 25_000, 250_000]) {
    const columns = await newestCandles(candles);
    const repeats = Math.max(5, 1e6 / candles);
    const peerMs = (): number => runPeer('candle_features.py', { file: BTC_FILE, candles, repeats });
    yield {
      name: `Features and targets, ${count(candles)} candles`,
      ms: await bestMs(repeats, () => library.computeFeatures(columns)),
      peers: peers ? [{ name: 'pandas with TA-Lib', ms: peerMs(), target: 2 }] : [],
    };
  }
}

async function* predictions(rangecast: Rangecast, home: string, { peers }: SuiteOptions): ReturnType<Suite> {
  const candles = await newestCandles(1000);
  const file = join(scratchFolder(), 'candles.csv');
  writeFileSync(file, candlesAsCsv(candles));
  yield { name: 'rangecast --help', ms: await bestMs(10, () => runCommand(['--help'])), budgetMs: 100 };
  for (const recipe of ['standard', 'anchored'] as const) {
    await rangecast.train({ symbols: ['BTCUSDT'], file: [BTC_FILE], samples: 5000, recipe });
    const python = (repeats?: number): number =>
      runPeer('range_pipeline.py', { job: 'predict', file, home, repeats });
    const against = async (time: () => number | Promise<number>): Promise<Comparison['peers']> =>
      peers ? [{ name: 'Python script', ms: await time(), target: 2 }] : [];
    const forecaster = library.loadForecaster(home, 'BTCUSDT');
    yield {
      name: `A forecast from 1,000 candles in memory, ${recipe}`,
      ms: await bestMs(300, () => forecaster.predict(candles)),
      peers: await against(() => python(30)),
    };
    yield {
      name: `Cold predict command on a small file, ${recipe}`,
      ms: await bestMs(8, () => runCommand(['predict', 'BTCUSDT', '--file', file, '--home', home])),
      budgetMs: 300,
      peers: await against(() => bestMs(3, () => python())),
    };
  }
}

/** Whole commands in a new process, on the gzipped year of candles. */
async function* commands(home: string): ReturnType<Suite> {
  const out = (name: string): string[] => ['--out', join(home, name)];
  const jobs = {
    'features command, a year to Arrow': ['features', ...out('rows.arrow')],
    'features command, a year to CSV': ['features', ...out('rows.csv')],
    'data convert command, a year to CSV': ['data', 'convert', ...out('clean.csv')],
    'data check command, a year': ['data', 'check'],
    'backtest command, a year at the defaults': ['backtest', 'SOLUSDT', '--json'],
  };
  for (const [name, args] of Object.entries(jobs))
    yield { name, ms: await bestMs(3, () => runCommand([...args, '--file', SOL_FILE, '--home', home])) };
}

/** XGBoost would take a quarter of an hour over a year, so it is timed on these days and scaled to them all. */
const SAMPLED_DAYS = ['2025-03-01', '2025-07-01', '2025-11-01'];

async function* walks(rangecast: Rangecast, { peers, large }: SuiteOptions): ReturnType<Suite> {
  const request = { symbol: 'SOLUSDT', file: [SOL_FILE], samples: 5000 };
  let dayMs = 0;
  for (const to of peers ? SAMPLED_DAYS : []) {
    const training = await bestTraining(
      rangecast,
      { symbols: ['SOLUSDT'], file: request.file, samples: 5000, recipe: 'standard', to },
      1,
    );
    const rows = await trainingRowsOf(training, request.file);
    dayMs +=
      timePeerFits(rows, training.horizons.scalping.xgb_params, ['xgboost'], 1).xgboost.ms /
      SAMPLED_DAYS.length;
  }
  for (const recipe of large ? (['anchored', 'standard'] as const) : (['anchored'] as const)) {
    const { timings_ms, horizons } = await rangecast.backtest({ ...request, recipe });
    const xgboost = {
      name: "XGBoost's fits alone, scaled from three days",
      ms: dayMs * horizons.scalping.both.trainings,
      target: 4,
    };
    yield {
      name: `Backtest of a year, retrained daily on 5,000 samples, ${recipe}`,
      ms: timings_ms.total,
      peers: peers && recipe === 'standard' ? [xgboost] : [],
    };
  }
  const budget = 5;
  const { horizons } = await rangecast.tune({ ...request, samples: 20_000, budget });
  const value = Object.values(horizons).reduce((sum, { candidates }) => sum + candidates, 0) / budget;
  yield {
    name: 'Tuning anchored on 20,000 samples, five folds a candidate',
    value,
    unit: 'candidates a second',
  };
}

export const suite: Suite = (options) =>
  withRangecast(async function* (rangecast, home) {
    yield* features(options);
    yield* predictions(rangecast, home, options);
    yield* commands(home);
    yield* walks(rangecast, options);
  });
