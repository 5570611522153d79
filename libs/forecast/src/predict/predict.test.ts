import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@rangecast/kernels';
import { hasPeers, hasTestData, runPeer, scratchFolder } from '@rangecast/testing';
import { BNB_FILE, filterCandles, walkCandles } from '@rangecast/testing/candles';
import { startBinance } from '@rangecast/testing/exchange';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadFeatureRows } from '../feature-rows/index.ts';
import { busyMornings, fileOf, iso, workbench } from '../forecast.fixture.ts';
import { Forecaster } from './index.ts';

const CANDLE_MS = 300_000;
const candles = walkCandles(7000, seededRandom(9), busyMornings);
const file = fileOf(candles);
const end = candles.time.at(-1) + CANDLE_MS;
const newest = (count) => filterCandles(candles, (row) => row >= 7000 - count);

async function trained(request = {}, surroundings = {}) {
  const bench = workbench({}, surroundings);
  const { horizons } = await bench.train({ file, ...request });
  const path = (horizon, name) => join(bench.home, 'trained_models/TEST', horizon, name);
  return { ...bench, horizons, path, forecaster: new Forecaster('TEST', bench.context) };
}

describe.each(['anchored', 'standard'])('the %s recipe', (recipe) => {
  let bench;
  beforeAll(async () => (bench = await trained({ recipe, samples: 5000, horizon: 'scalping' })));

  test('prices follow from the ratios, and intervals hold the forecast', async () => {
    const { as_of, close, predictions } = await bench.predict({ file });
    const { high, low, max_ratio, min_ratio, high_interval, low_interval, valid_until } =
      predictions.scalping;
    expect([as_of, valid_until, close]).toEqual([iso(end), iso(end + 6 * CANDLE_MS), candles.close.at(-1)]);
    expect([high, low]).toEqual([close * (1 + max_ratio), close * (1 - min_ratio)]);
    for (const ascending of [
      [high_interval[0], high, high_interval[1]],
      [low_interval[0], low, low_interval[1]],
    ])
      expect(ascending).toEqual(ascending.toSorted((a, b) => a - b));
  });

  test('the far end of an 80% interval is touched one time in ten', async () => {
    const { high_interval, low_interval } = (await bench.predict({ file })).predictions.scalping;
    const chance = async (level) =>
      (await bench.predict({ file, level })).predictions.scalping.touch_probability;
    expect(await chance(high_interval[1])).toBeCloseTo(0.1, 4);
    expect(await chance(low_interval[0])).toBeCloseTo(0.1, 4);
    expect(await chance(high_interval[1] * 2)).toBeLessThan(1e-6);
  });

  test('onnxruntime gives the same forecast', async () => {
    const [ours, theirs] = [await bench.predict({ file }), await bench.predict({ file, runtime: 'onnx' })];
    expect(theirs.predictions.scalping.min_ratio / ours.predictions.scalping.min_ratio).toBeCloseTo(1, 5);
  });

  test.skipIf(!hasPeers)(
    'plain XGBoost gives the forecast and its explanation from a features row',
    async () => {
      if (recipe === 'anchored') expect(bench.horizons.scalping.anchor.boosted_trees).toBeGreaterThan(5);
      const { features } = bench.horizons.scalping;
      const { rows } = await loadFeatureRows(undefined, { file }, bench.context);
      const rowFile = join(scratchFolder(), 'row');
      writeFileSync(
        rowFile,
        Float32Array.from(features, (name) => rows[name].at(-1)),
      );
      const model = readFileSync(bench.path('scalping', 'xgb_high_v1.0.0.json'), 'utf8');
      const [theirs] = runPeer('xgboost_reference.py', [
        { features: rowFile, rows: 1, model, want: ['contributions'] },
      ]);

      const { max_ratio, explanation } = (await bench.predict({ file, explain: true })).predictions.scalping;
      expect(theirs.predictions[0] / max_ratio).toBeCloseTo(1, 5);
      const ours = [...features.map((name) => explanation.high.contributions[name]), explanation.high.bias];
      theirs.contributions
        .flat()
        .forEach((share, at) => expect((share - ours[at]) / max_ratio).toBeCloseTo(0, 4));
      expect(ours.reduce((a, b) => a + b) / max_ratio).toBeCloseTo(1, 4);
    },
  );
});

test('an anchored forecast scales with a volatility far outside its training range', async () => {
  const bench = await trained({ samples: 5000, horizon: 'scalping' });
  const ratioAt = async (power) => {
    const scaled = { ...candles };
    for (const name of ['open', 'high', 'low', 'close'])
      scaled[name] = candles[name].map((price) => (price / 100) ** power);
    return (await bench.forecaster.predict(scaled)).predictions.scalping.max_ratio / power;
  };
  const usual = await ratioAt(1);
  for (const power of [0.02, 30])
    expect(Math.abs(Math.log((await ratioAt(power)) / usual))).toBeLessThan(0.4);
});

describe("a platform's own candles", () => {
  test('give the same forecast as a file, from as many as the forecaster asks for', async () => {
    const { forecaster, predict } = await trained();
    const own = await forecaster.predict(newest(forecaster.candlesNeeded));
    expect(own.predictions).toEqual((await predict({ file })).predictions);
    expect(own.notes).toEqual([]);
  });

  test('are refused when too few, too coarse or without the volume that the model uses', async () => {
    const { forecaster } = await trained();
    await expect(forecaster.predict(newest(50))).rejects.toThrow('a forecast needs 865');
    await expect(forecaster.predict(filterCandles(candles, (row) => row % 3 === 0))).rejects.toThrow(
      '15m apart',
    );
    await expect(forecaster.predict({ ...candles, volume: undefined })).rejects.toMatchObject({
      code: 'feature_mismatch',
    });
  });

  test('lose a last candle that is still open', async () => {
    const { forecaster } = await trained({}, { now: () => end - 1 });
    expect((await forecaster.predict(candles)).as_of).toBe(iso(end - CANDLE_MS));
  });
});

test('a new version is served at once, and an old forecast can be reproduced', async () => {
  const at = iso(end - 500 * CANDLE_MS);
  const bench = await trained({ to: at });
  const published = await bench.forecaster.predict(filterCandles(candles, (row) => row < 6500));
  await bench.train({ file });
  expect((await bench.forecaster.predict(candles)).predictions.swing.model_version).toBe('1.0.1');
  expect((await bench.predict({ file, at, model_version: '1.0.0' })).predictions).toEqual(
    published.predictions,
  );
  expect((await bench.predict({ file, at })).notes.join()).toMatch(
    'trained on candles later than this forecast',
  );
});

test('a damaged model, or one of other features, is named and never served', async () => {
  const bench = await trained();
  appendFileSync(bench.path('swing', 'xgb_low_v1.0.0.json'), ' ');
  for (const name of ['metadata.json', 'metadata_v1.0.0.json']) {
    const path = bench.path('position', name);
    writeFileSync(path, readFileSync(path, 'utf8').replace('"version": 1', '"version": 0'));
  }
  const { predictions, unavailable } = await bench.predict({ file });
  expect(Object.keys(predictions)).toEqual(['scalping', 'intraday']);
  expect(unavailable.swing).toMatch('xgb_low_v1.0.0.json is damaged');
  expect(unavailable.position).toMatch('trained on other features');
});

test('an exchange whose candles have stopped gives no forecast', async () => {
  const now = end + 2 * CANDLE_MS;
  const binance = await startBinance({ candles: { TEST: candles }, now });
  onTestFinished(() => binance.close());
  const bench = await trained(
    {},
    { now: () => now, endpoints: { binance_url: binance.url, archive_url: binance.url } },
  );
  await expect(bench.predict({})).rejects.toMatchObject({ code: 'stale_data' });
  expect((await bench.predict({ at: iso(end) })).as_of).toBe(iso(end));
});

test.skipIf(!hasTestData)("forecasts go on after BNB's outage, and say that it is recent", async () => {
  const bench = workbench();
  await bench.train({ file: [BNB_FILE], to: '2023-03-24T12:00Z' });
  const { predictions, notes } = await bench.predict({ file: [BNB_FILE], at: '2023-03-24T14:10Z' });
  expect(predictions.position.max_ratio).toBeGreaterThan(0);
  expect(notes.join()).toMatch('A gap in the candles ended recently, at 2023-03-24T14:00');
});
