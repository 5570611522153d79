import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { appendLiveErrors, readSchedulerState, writeSchedulerState } from '@rangecast/runs/schedule';
import { expect, test } from 'vitest';
import { startService } from '../service.fixture.ts';
import { slotsSchema } from './replies.ts';

const SLOT = '/api/models/BTCUSDT/scalping';

test('versions are staged, promoted, rolled back, pinned and unpinned', async () => {
  const { get, post, train } = await startService();
  const live = async () => (await get('/api/predict/BTCUSDT')).body.predictions.scalping.model_version;
  await train('BTCUSDT', { horizon: 'scalping' });
  expect((await post(`${SLOT}/rollback`)).status).toBe(409);
  await train('BTCUSDT', { horizon: 'scalping', promote: false });
  expect(await live()).toBe('1.0.0');
  expect((await post(`${SLOT}/promote?version=1.0.9`)).status).toBe(404);
  await post(`${SLOT}/promote?version=1.0.1`);
  expect(await live()).toBe('1.0.1');
  expect((await post(`${SLOT}/rollback`, { reason: 'too wide' })).body).toMatchObject({
    live: '1.0.0',
    pinned: true,
  });
  await train('BTCUSDT', { horizon: 'scalping' });
  expect(await live()).toBe('1.0.0');
  expect((await post(`${SLOT}/unpin`)).body.pinned).toBe(false);
  const [{ log }] = slotsSchema.parse((await get('/api/models/BTCUSDT')).body).slots;
  expect(log.map(({ event }) => event)).toEqual([
    'trained',
    'staged',
    'promoted',
    'rolled_back',
    'held',
    'unpinned',
  ]);
  expect(log[3].reason).toBe('too wide');
});

test('files download whole, and a damaged one is named and never served', async () => {
  const { url, get, train, home } = await startService();
  await train('BTCUSDT', { horizon: 'scalping' });
  const { artifacts } = (await get(`${SLOT}/live`)).body;
  expect(artifacts).toHaveLength(4);
  for (const { role, file, sha256 } of artifacts) {
    const response = await fetch(`${url}${SLOT}/1.0.0/${role}`);
    expect(response.headers.get('content-disposition')).toContain(file);
    expect(
      createHash('sha256')
        .update(await response.bytes())
        .digest('hex'),
    ).toBe(sha256);
  }
  expect((await get(`${SLOT}/1.0.0/log.json`)).status).toBe(404);
  appendFileSync(join(home, 'trained_models/BTCUSDT/scalping/xgb_high_v1.0.0.json'), ' ');
  for (const path of [`${SLOT}/live/high`, '/api/predict/BTCUSDT']) {
    const { status, body } = await get(path);
    expect([status, body.error.code]).toEqual([500, 'damaged_model']);
    expect(body.error.message).toContain('xgb_high_v1.0.0.json');
  }
});

test("the scheduler's live errors and reasons show in the API and the metrics", async () => {
  const { get, home } = await startService();
  const error = {
    symbol: 'BTCUSDT',
    horizon: 'swing',
    high_mae: 0.03,
    low_mae: 0.01,
    atr_high_mae: 0.02,
    atr_low_mae: 0.02,
    degraded: 'MAE is over 0.02',
  };
  const retrainings = [
    { symbol: 'BTCUSDT', trigger: 'degradation', reason: error.degraded, status: 'trained' },
  ];
  await appendLiveErrors(home, 'BTCUSDT', [error]);
  await writeSchedulerState(home, {
    ...readSchedulerState(home),
    live_errors: [error],
    retrainings,
    totals: { degradation: { trained: 2 } },
  });
  expect((await get('/api/schedule')).body).toMatchObject({ running: false, retrainings });
  expect((await get('/api/live-errors/BTCUSDT')).body.live_errors).toEqual([error]);
  expect((await get('/metrics')).text.split('\n')).toEqual(
    expect.arrayContaining([
      'rangecast_live_mae{symbol="BTCUSDT",horizon="swing",side="high"} 0.03',
      'rangecast_model_degraded{symbol="BTCUSDT",horizon="swing"} 1',
      'rangecast_retrainings_total{trigger="degradation",status="trained"} 2',
      'rangecast_http_request_duration_seconds_count{method="GET",route="/api/live-errors/:symbol",status="200"} 1',
    ]),
  );
});
