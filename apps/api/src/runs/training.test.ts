import { hasTestData } from '@rangecast/testing';
import { BTC_FILE, filterCandles, readCandlesNaively } from '@rangecast/testing/candles';
import { describe, expect, test, vi } from 'vitest';
import { forecastSchema } from '../forecasts/replies.ts';
import { ENDLESS, startService, WALK } from '../service.fixture.ts';
import { trainingStartSchema, trainingStatusSchema } from './replies.ts';

const BTCUSDT = hasTestData ? filterCandles(readCandlesNaively(BTC_FILE), (row) => row < 8000) : WALK;
const NEW = filterCandles(BTCUSDT, (row) => row >= BTCUSDT.time.length - 250);
const candles = { BTCUSDT, ETHUSDT: BTCUSDT, NEW };

describe(`the acceptance scenarios, on ${hasTestData ? 'real' : 'simulated'} candles`, () => {
  test('an administrator starts a training, and follows its progress', async () => {
    const { post, get } = await startService({
      candles,
      config: { recipe: 'standard', xgb_params: { n_estimators: 1500 } },
    });
    const { status, body } = await post('/api/train/BTCUSDT?samples=500');
    expect(status).toBe(202);
    expect(trainingStartSchema.parse(body)).toMatchObject({
      status: 'training_started',
      symbol: 'BTCUSDT',
      samples: 500,
      horizon: 'all',
      message: 'Model training started in background. Check /api/training/status for progress.',
    });
    const progress = async () => (await get('/api/training/status')).body;
    expect(await progress()).toMatchObject({
      training_in_progress: true,
      is_trained: false,
      current_symbol: 'BTCUSDT',
    });
    await vi.waitUntil(async () => (await progress()).progress_pct > 5, { timeout: 60_000, interval: 10 });
  });

  test('a finished training shows its metrics, also after a restart', async () => {
    const { train, get, home, close } = await startService({ candles });
    await train();
    const { body } = await get('/api/training/status');
    expect(trainingStatusSchema.parse(body)).toEqual(body);
    expect(body).toMatchObject({
      training_in_progress: false,
      is_trained: true,
      last_training: { symbol: 'BTCUSDT', samples: 500, metrics: { train_samples: 350, test_samples: 100 } },
    });
    expect(body.last_training.metrics.high_mae).toBeLessThan(0.02);
    expect(body.last_training.metrics.low_mae).toBeLessThan(0.02);
    expect(Object.keys(body.last_training.horizons)).toEqual(['scalping', 'intraday', 'swing', 'position']);
    await close();
    const restarted = await startService({ candles, home });
    expect((await restarted.get('/api/training/status')).body).toEqual(body);
  });

  test('fifty candles are insufficient data', async () => {
    const { post, get } = await startService({ candles });
    const { status, body } = await post('/api/train/NEW');
    expect(status).toBe(400);
    expect(body.error.message).toMatch(/^Insufficient data: NEW has 50 closed candles/);
    expect((await get('/api/training/status')).body.training_in_progress).toBe(false);
  });

  test('predict uses the model that was just trained, which replaces the one before', async () => {
    const { train, get } = await startService({ candles });
    expect(await get('/api/predict/BTCUSDT')).toMatchObject({ status: 404, body: { is_trained: false } });
    for (const [recipe, model_version] of [
      ['anchored', '1.0.0'],
      ['standard', '1.0.1'],
    ]) {
      await train('BTCUSDT', { recipe, horizon: 'scalping' });
      const { body } = await get('/api/predict/BTCUSDT');
      expect(forecastSchema.parse(body)).toEqual(body);
      expect(body).toMatchObject({ is_trained: true, predictions: { scalping: { recipe, model_version } } });
    }
  });
});

test('one training runs at a time, until it is cancelled', async () => {
  const { post, get, ended } = await startService({ candles, config: ENDLESS });
  const replies = await Promise.all([post('/api/train/BTCUSDT'), post('/api/train/BTCUSDT')]);
  expect(replies.map(({ status }) => status).sort()).toEqual([202, 409]);
  const { run_id } = replies.find(({ status }) => status === 202).body;
  const second = await post('/api/train/ETHUSDT', { samples: 600, horizon: 'swing' });
  expect(second.status).toBe(409);
  expect(second.body).toMatchObject({
    status: 'already_training',
    symbol: 'ETHUSDT',
    samples: 600,
    horizon: 'swing',
    run_id,
  });

  expect((await post('/api/training/cancel')).status).toBe(202);
  expect((await ended(run_id)).status).toBe('cancelled');
  expect((await get('/api/training/status')).body).toMatchObject({
    is_trained: false,
    last_failure: { run_id },
  });
  expect((await post('/api/training/cancel')).status).toBe(409);
});

test('a training stops at the timeout, and frees the one thread for the next', async () => {
  const { train, post } = await startService({
    candles,
    config: { ...ENDLESS, runs: { training_timeout_minutes: 0.05 } },
  });
  expect(await train()).toMatchObject({ status: 'timed_out', error: { code: 'timeout' } });
  expect((await post('/api/train/BTCUSDT?recipe=anchored')).status).toBe(202);
});

test('a list of symbols is one run, and the limits on samples are inclusive', async () => {
  const { post, get, ended, train } = await startService({ candles });
  const { body } = await post('/api/train', {
    symbols: ['btcusdt', 'ETHUSDT'],
    samples: 100,
    horizon: 'scalping',
  });
  expect(body.symbol).toBe('BTCUSDT,ETHUSDT');
  await ended(body.run_id);
  const results = (await get(`/api/runs/${body.run_id}/result`)).body;
  expect(results).toMatchObject([
    { symbol: 'BTCUSDT', samples: 100 },
    { symbol: 'ETHUSDT', samples: 100 },
  ]);
  expect((await train('BTCUSDT', { samples: 5000, horizon: 'scalping' })).status).toBe('succeeded');
  expect((await get('/api/runs?kind=train')).body.runs).toHaveLength(2);
});

test('a request that cannot be met names its cause, and trains nothing', async () => {
  const { post, get, binance } = await startService({ candles });
  for (const [path, body, status, cause] of [
    ['BTCUSDT?samples=99', undefined, 400, /samples 99.*100 to 5000/],
    ['BTCUSDT?samples=5001', undefined, 400, /samples 5001.*100 to 5000/],
    ['BTCUSDT?samples=all', undefined, 400, /samples "all"/],
    ['BTCUSDT?horizon=weekly', undefined, 400, /Unknown horizon "weekly"/],
    ['BTCUSDT?sample=600', undefined, 400, /Unknown option "sample"/],
    ['BTCUSDT?samples=600', { samples: 700 }, 400, /different values of samples/],
    ['BTCUSDT', { file: ['candles.csv'] }, 400, /cannot name a file/],
    ['BTCUSDT', '{"samples":', 400, /not valid JSON/],
    ['a%2Fb', undefined, 400, /Invalid symbol/],
    ['NOPE', undefined, 404, /no symbol NOPE/],
  ])
    expect(await post(`/api/train/${path}`, body)).toMatchObject({
      status,
      body: { error: { message: expect.stringMatching(cause) } },
    });
  binance.fail({ status: 451 });
  expect((await post('/api/train/BTCUSDT?samples=&horizon=')).status).toBe(502);
  binance.fail('drop');
  expect(await post('/api/train/BTCUSDT')).toMatchObject({
    status: 503,
    body: { error: { code: 'exchange_unreachable' } },
  });
  expect((await get('/api/models')).body.symbols).toEqual([]);
});
