import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@rangecast/kernels';
import { readMetadata } from '@rangecast/registry';
import { hasTestData, testDataPath } from '@rangecast/testing';
import { filterCandles, walkCandles } from '@rangecast/testing/candles';
import { startBinance } from '@rangecast/testing/exchange';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fileOf, iso, workbench } from '../forecast.fixture.ts';
import { trainRequestSchema, trainSymbols } from '../index.ts';

const CANDLE_MS = 300_000;
const candles = walkCandles(6000, seededRandom(5));
const file = fileOf(candles);
const first = (count) => fileOf(filterCandles(candles, (row) => row < count));
const isWeekday = (row) => ![0, 6].includes(new Date(candles.time[row]).getUTCDay());

test('the standard recipe has the specified parameters, split and files', async () => {
  const bench = workbench();
  const { horizons } = await bench.train({ file, recipe: 'standard' });
  expect(Object.keys(horizons)).toEqual(['scalping', 'intraday', 'swing', 'position']);
  for (const metadata of Object.values(horizons)) {
    expect(metadata).toMatchObject({
      model_version: '1.0.0',
      samples: 500,
      train_samples: 350,
      validation_samples: 50,
      test_samples: 100,
      metrics_describe: 'saved_model',
    });
    expect(metadata.xgb_params).toEqual({
      objective: 'reg:squarederror',
      n_estimators: 100,
      max_depth: 6,
      learning_rate: 0.1,
      subsample: 0.8,
      colsample_bytree: 0.8,
      min_child_weight: 1,
      random_state: 42,
      n_jobs: -1,
    });
    const { train, validation, test: last, to } = metadata.time_range;
    // Each part's last target ends before the next part's first row opens.
    expect([train.to, validation.to]).toEqual([validation.from, last.from]);
    expect(to).toBe(iso(candles.time.at(-1) + CANDLE_MS));
  }
  expect(readdirSync(join(bench.home, 'trained_models/TEST/swing'))).toEqual(
    expect.arrayContaining([
      'metadata.json',
      'metadata_v1.0.0.json',
      'xgb_high_v1.0.0.json',
      'xgb_low_v1.0.0.json',
      'xgb_high_v1.0.0.onnx',
      'xgb_low_v1.0.0.onnx',
    ]),
  );
});

test('the scores of a refitted model come from a fit that never saw the test rows', async () => {
  const shocked = { ...candles, high: candles.high.map((high, row) => (row >= 5950 ? high * 1.004 : high)) };
  const train = async (file) => (await workbench().train({ file, horizon: 'scalping' })).horizons.scalping;
  const [plain, changed] = [await train(file), await train(fileOf(shocked))];
  expect(plain).toMatchObject({ recipe: 'anchored', metrics_describe: 'holdout_fit', fitted_samples: 512 });
  expect(changed.validation_metrics).toEqual(plain.validation_metrics);
  expect(changed.metrics.low_mae).not.toBe(changed.metrics.high_mae);
  expect(changed.anchor.multiple.high).not.toBe(plain.anchor.multiple.high);
});

test('too few test windows are called too few', async () => {
  const { horizons } = await workbench().train({ file, samples: 2000 });
  expect(horizons.scalping.evidence.independent_windows).toBe(66);
  expect(horizons.scalping.evidence.judgement).not.toBe('too_few');
  expect(horizons.position.evidence).toMatchObject({ independent_windows: 5, judgement: 'too_few' });
});

test('a model over a threshold is saved as rejected, and the live one stays', async () => {
  const bench = workbench();
  await bench.train({ file });
  bench.context.config = { symbols: { TEST: { thresholds: { low_mae: 0.001 } } } };
  const { outcomes, horizons } = await bench.train({ file });
  expect(outcomes).toMatchObject({ scalping: 'live', position: 'rejected' });
  expect(horizons.position.rejection).toMatch(/^low_mae 0\.00\d+ is not under 0\.001$/);
  expect(readMetadata(bench.home, 'TEST', 'position').model_version).toBe('1.0.0');
});

test('the config sets horizons, splits, lags and parameters', async () => {
  const bench = workbench({
    horizons: { hour: 12 },
    test_split: 0.3,
    lags: [2],
    recipe: 'standard',
    xgb_params: { eta: 0.5, early_stopping_rounds: 3 },
  });
  const { hour } = (await bench.train({ file })).horizons;
  expect(hour).toMatchObject({
    horizon_length: '1h',
    train_samples: 300,
    test_samples: 150,
    xgb_params: { learning_rate: 0.5 },
  });
  expect(hour.features).toContain('rsi_14_lag_2');
  expect(Object.keys((await bench.predict({ file })).predictions)).toEqual(['hour']);
});

describe('short and odd histories', () => {
  test('under 100 candles is insufficient, and nothing is saved', async () => {
    const bench = workbench();
    expect((await bench.train({ file: first(99) })).error.message).toMatch(
      /^Insufficient data: TEST has 99 closed candles/,
    );
    expect(existsSync(join(bench.home, 'trained_models'))).toBe(false);
  });

  test('100 candles train the shortest horizon, and say why not the others', async () => {
    const { horizons, skipped } = await workbench().train({ file: first(100) });
    expect(horizons.scalping.notes).toContain('The scalping horizon has 32 of the 500 samples asked for.');
    expect(Object.keys(skipped)).toEqual(['intraday', 'swing', 'position']);
  });

  test('rows whose lag is missing are dropped and counted', async () => {
    const { horizons } = await workbench({ lags: [100] }).train({ file: first(400), horizon: 'scalping' });
    // The first return is that of candle 1, so rows 50 (past the warm-up) to 100 lack its lag.
    expect(horizons.scalping.data.dropped_rows).toEqual({
      not_finite: 51,
      target_spans_gap: 0,
      future_unknown: 6,
    });
  });

  test.each(['standard', 'anchored'])('a flat market trains under %s, with no R²', async (recipe) => {
    const price = new Float64Array(6000).fill(1);
    const flat = fileOf({
      time: candles.time,
      open: price,
      high: price,
      low: price,
      close: price,
      volume: new Float64Array(6000),
    });
    const bench = workbench();
    const { horizons } = await bench.train({ file: flat, recipe, samples: 2000 });
    expect(horizons.scalping.metrics).toMatchObject({ high_mae: 0, high_r2: null });
    const { scalping } = (await bench.predict({ file: flat, level: 1.1 })).predictions;
    expect(scalping).toMatchObject({ high: 1, low_interval: [1, 1], touch_probability: 0 });
  });

  test('weekends cost no samples, from a file or from the exchange', async () => {
    const weekdays = filterCandles(candles, isWeekday);
    const now = weekdays.time.at(-1) + CANDLE_MS + 1000;
    const binance = await startBinance({ candles: { TEST: weekdays }, now });
    onTestFinished(() => binance.close());
    const fromFile = await workbench().train({ file: fileOf(weekdays), samples: 2000 });
    const fetched = await workbench(
      {},
      { now: () => now, endpoints: { binance_url: binance.url, archive_url: binance.url } },
    ).train({ samples: 2000 });
    expect(fromFile.horizons.position).toMatchObject({
      samples: 2000,
      data: { gap_count: 1, dropped_rows: { target_spans_gap: 72 } },
    });
    expect(fetched.horizons.position.artifacts).toEqual(fromFile.horizons.position.artifacts);
  });

  test('coarser candles are labelled with their true length', async () => {
    const { horizons } = await workbench().train({ file, interval: '30m' });
    expect(horizons.scalping).toMatchObject({ interval: '30m', horizon_length: '3h' });
  });

  test.skipIf(!hasTestData)('the outages of February 2018 train, and are reported', async () => {
    const { horizons } = await workbench().train({
      file: [testDataPath('candles/BTCUSDT-5m-2018-02.csv.gz')],
      samples: 'all',
    });
    const { gaps, dropped_rows } = horizons.scalping.data;
    expect(gaps[0].from).toMatch(/^2018-02-08T00:/);
    expect(dropped_rows.target_spans_gap).toBeGreaterThanOrEqual(6);
  });
});

test('a failing symbol does not stop the others, and never gets simulated data', async () => {
  const binance = await startBinance({ candles: {} });
  onTestFinished(() => binance.close());
  const { context } = workbench({}, { endpoints: { binance_url: binance.url, archive_url: binance.url } });
  const fractions = [];
  const results = await trainSymbols(trainRequestSchema.parse({ symbols: ['NOPE', 'DEMO'] }), context, {
    onProgress: (fraction) => fractions.push(fraction),
  });
  expect(results[0].error.code).toBe('unknown_symbol');
  expect(results[1].horizons.scalping.source.simulated).toBe(true);
  expect(fractions.at(-1)).toBeCloseTo(1);
});
