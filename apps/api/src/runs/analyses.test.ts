import { loadTicks } from '@rangecast/market-data';
import { expect, test } from 'vitest';
import { ENDLESS, startService } from '../service.fixture.ts';

test('a backtest and a tuning run in the background, and leave a result', async () => {
  const { get, post, ended } = await startService();
  const { status, body } = await post('/api/backtest/BTCUSDT?from=2024-01-10&horizon=scalping&step=400');
  expect([status, body.kind]).toEqual([202, 'backtest']);
  expect((await ended(body.id)).status).toBe('succeeded');
  expect((await get(`/api/runs/${body.id}/result`)).body).toMatchObject({
    step: 400,
    horizons: { scalping: { both: { trainings: 4 } } },
  });
  expect((await get(`/api/runs/${body.id}/report`)).text).toMatch(/^<!doctype html>.*BTCUSDT.*<svg/s);

  const tuning = (await post('/api/tune/BTCUSDT', { samples: 1000, horizon: 'position', budget: 1 })).body;
  await ended(tuning.id);
  expect((await get(`/api/runs/${tuning.id}/result`)).body.horizons.position.outcome).toBe('too_little_data');
  expect((await get(`/api/runs/${tuning.id}/report`)).status).toBe(404);
  expect((await get('/api/runs/nothing')).status).toBe(404);
});

test('analyses are limited in number, and can be cancelled', async () => {
  const { get, post, ended } = await startService({ config: { ...ENDLESS, api: { max_analyses: 1 } } });
  const start = () => post('/api/backtest/BTCUSDT?from=2024-01-10');
  const { id } = (await start()).body;
  expect((await start()).body.error.message).toMatch(/max_analyses/);
  expect((await get(`/api/runs/${id}/result`)).status).toBe(409);
  await post(`/api/runs/${id}/cancel`);
  expect((await ended(id)).status).toBe('cancelled');
  await expect.poll(async () => (await start()).status).toBe(202);
});

test('a study saves a classifier, which calls stored and posted ticks alike', async () => {
  const { get, post, ended, home, clock } = await startService();
  clock.now = Date.parse('2024-01-10T12:00:00Z');
  expect((await get('/api/classify/DEMO')).status).toBe(404);
  const { body } = await post('/api/study/DEMO?bar=5&ahead=25&model=forest&save', {
    from: '2024-01-09T12:00',
    params: { n_estimators: 10, max_depth: 5 },
  });
  expect(await ended(body.id)).toMatchObject({ kind: 'study', status: 'succeeded' });
  expect((await get(`/api/runs/${body.id}/result`)).body.results).toMatchObject([
    { bar_s: 5, ahead_s: 25, model: 'forest' },
  ]);
  expect((await get(`/api/runs/${body.id}/report`)).text).toContain('Microstructure study of DEMO');

  const [{ calls }] = (await get('/api/classify/DEMO?last=50')).body.classifications;
  expect(calls).toHaveLength(50);
  const { ticks } = await loadTicks({ symbol: 'DEMO', home, from: '2024-01-10T11:00:00Z', now: clock.now });
  const columns = Object.fromEntries(Object.entries(ticks).map(([name, column]) => [name, [...column]]));
  const posted = await post('/api/classify/DEMO?last=20', { ticks: columns }, { token: undefined });
  expect(calls).toEqual(expect.arrayContaining(posted.body.classifications[0].calls));
  expect(posted.body.classifications[0].calls).toHaveLength(20);
  expect((await post('/api/classify/DEMO', [])).status).toBe(400);
  expect((await post('/api/study/DEMO', { file: ['ticks.csv'] })).status).toBe(400);
});
