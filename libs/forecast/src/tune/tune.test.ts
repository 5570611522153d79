import { inlineExecutor } from '@rangecast/compute';
import { seededRandom } from '@rangecast/kernels';
import { walkCandles } from '@rangecast/testing/candles';
import { expect, test, vi } from 'vitest';
import { fileOf, workbench } from '../forecast.fixture.ts';

// A short list ends the search by itself, so that no result depends on this machine's speed.
vi.mock('./candidates.ts', () => ({
  candidatesFor: () => [
    { n_estimators: 60, max_depth: 6, learning_rate: 0.5 },
    { n_estimators: 5, max_depth: 1 },
  ],
}));

const candles = walkCandles(5000, seededRandom(8));
const file = fileOf(candles);
const request = { file, recipe: 'standard', horizon: 'scalping', samples: 3000, budget: 600 };

test('a clear winner is saved, used by later trainings, and kept from periods that it saw', async () => {
  const bench = workbench();
  const { scalping } = (await bench.tune({ ...request, apply: true })).horizons;
  expect(scalping).toMatchObject({
    outcome: 'improved',
    candidates: 2,
    params: { n_estimators: 5, max_depth: 1 },
  });

  const later = (await bench.train(request)).horizons.scalping;
  expect(later.xgb_params.max_depth).toBe(1);
  expect(later.tuned_until <= later.time_range.test.from).toBe(true);

  const overlapping = (await bench.train({ ...request, samples: 4500 })).horizons.scalping;
  expect(overlapping.xgb_params.max_depth).toBe(6);
  expect(overlapping.notes.join()).toMatch('tuned scalping parameters are not used');

  const walk = { ...request, samples: 500, step: 5000 };
  await expect(bench.backtest(walk)).rejects.toMatchObject({ code: 'conflict' });
  expect(
    (await bench.backtest({ ...walk, untuned: true })).summary.horizons.scalping.tuned_until,
  ).toBeUndefined();
  expect(
    (await bench.backtest({ ...walk, from: scalping.tuned_until })).summary.horizons.scalping.tuned_until,
  ).toBe(scalping.tuned_until);
});

test('without --apply nothing is saved', async () => {
  const bench = workbench();
  await bench.tune(request);
  expect((await bench.train(request)).horizons.scalping.xgb_params.max_depth).toBe(6);
});

test('the test rows play no part in the search', async () => {
  const changed = { ...candles, high: candles.high.map((high, row) => (row >= 4400 ? high * 1.05 : high)) };
  const [plain, other] = [
    await workbench().tune(request),
    await workbench().tune({ ...request, file: fileOf(changed) }),
  ];
  expect(other.horizons).toEqual(plain.horizons);
});

test('the defaults stay when no candidate is clearly better, or the data cannot tell', async () => {
  const bench = workbench({ xgb_params: { n_estimators: 4, max_depth: 1 } });
  const { horizons } = await bench.tune({ ...request, horizon: 'all' });
  expect(horizons.scalping).toMatchObject({ outcome: 'no_clear_gain', params: {} });
  expect(horizons.position).toMatchObject({ outcome: 'too_little_data', candidates: 0 });
});

test('the budget stops a trial that is still running', async () => {
  const run = (task, input, { signal }) =>
    task.name === 'fit.trial'
      ? new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
      : inlineExecutor.run(task, input);
  const { horizons } = await workbench({}, { executor: { ...inlineExecutor, run } }).tune({
    ...request,
    budget: 0.01,
  });
  expect(horizons.scalping.outcome).toBe('out_of_time');
});
