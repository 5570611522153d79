import { predictRequestSchema, predictSymbol } from '@rangecast/forecast';
import { rollback, unpin } from '@rangecast/registry';
import { readLiveErrors } from '@rangecast/runs/schedule';
import { expect, test } from 'vitest';
import { CALM, openDesk } from './desk.fixture.ts';

const watchOnly = (degradation = {}) => ({ scheduler: { cron: '0 0 1 1 *', degradation } });

test('the live error is that of the forecasts that `predict` would have given since training', async () => {
  const desk = await openDesk(watchOnly());
  await desk.train('CALM');
  const scheduler = await desk.start();
  expect(desk.status()).toMatchObject({ live_errors: [], unwatched: [] });
  await scheduler.wakeAt('2024-01-10T01:30Z');

  const first = CALM.time.indexOf(Date.UTC(2024, 0, 10));
  let [highError, lowError] = [0, 0];
  for (let row = first; row < first + 12; row++) {
    const request = predictRequestSchema.parse({
      symbol: 'CALM',
      at: new Date(CALM.time[row + 1]).toISOString(),
    });
    const { max_ratio, min_ratio } = (await predictSymbol(request, desk.runner.context)).predictions.scalping;
    highError += Math.abs(Math.max(...CALM.high.slice(row + 1, row + 7)) / CALM.close[row] - 1 - max_ratio);
    lowError += Math.abs(1 - Math.min(...CALM.low.slice(row + 1, row + 7)) / CALM.close[row] - min_ratio);
  }
  expect(desk.status().live_errors).toMatchObject([
    {
      horizon: 'scalping',
      outcomes: 12,
      high_mae: expect.closeTo(highError / 12, 9),
      low_mae: expect.closeTo(lowError / 12, 9),
    },
  ]);

  await scheduler.wakeAt('2024-01-10T02:00Z');
  await scheduler.wakeAt('2024-01-25');
  const points = readLiveErrors(desk.home, 'CALM').map(({ horizon, outcomes }) => `${horizon} ${outcomes}`);
  expect(points).toEqual(['scalping 12', 'scalping 2016', 'intraday 2016']);
  expect(desk.history()).toEqual([]);
});

test('passing the MAE threshold retrains, given enough outcomes, and then not until the cooldown ends', async () => {
  const desk = await openDesk(watchOnly({ max_mae: 1e-5, min_outcomes: 50, cooldown_hours: 24 }));
  await desk.train('CALM');
  const scheduler = await desk.start();
  const counts = [];
  for (const time of ['10T04:00', '10T05:00', '11T04:00', '11T05:00']) {
    await scheduler.wakeAt(`2024-01-${time}Z`);
    counts.push(desk.history().length);
  }
  expect(counts).toEqual([0, 1, 1, 2]);
  expect(desk.status().retrainings[0]).toMatchObject({
    trigger: 'degradation',
    reason: expect.stringMatching(/^scalping 1.0.0: high_mae .* passed 0.00001 over 54 outcomes$/),
    horizons: { scalping: { model_version: '1.0.1', outcome: 'live' } },
  });
});

test('a model far under the threshold but clearly worse than the ATR baseline is retrained, unless pinned', async () => {
  const desk = await openDesk({ ...watchOnly(), recipe: 'standard', horizons: { scalping: 6 } });
  await desk.train('STORMY');
  await desk.train('STORMY');
  await rollback(desk.home, 'STORMY', 'scalping');
  const scheduler = await desk.start();
  await scheduler.wakeAt('2024-01-13');
  const [live] = desk.status().live_errors;
  expect(live).toMatchObject({
    against_atr: 'worse',
    degraded: expect.stringContaining("times the ATR baseline's"),
  });
  expect([live.high_mae < 0.02, desk.history()]).toEqual([true, []]);
  await unpin(desk.home, 'STORMY', 'scalping');
  await scheduler.wakeAt('2024-01-13T01:00Z');
  expect(desk.history()).toEqual(['STORMY degradation trained']);
});
