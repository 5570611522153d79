import { inlineExecutor } from '@rangecast/compute';
import { median, scoreRegression } from '@rangecast/evaluation';
import { seededRandom } from '@rangecast/kernels';
import { hasTestData } from '@rangecast/testing';
import { ETH_FILE, filterCandles, walkCandles } from '@rangecast/testing/candles';
import { describe, expect, test } from 'vitest';
import { backtestHtml, forecastColumns, summaryColumns } from '../backtest-report/index.ts';
import { busyMornings, fileOf, iso, workbench } from '../forecast.fixture.ts';

const CANDLE_MS = 300_000;
const candles = walkCandles(4000, seededRandom(2), busyMornings);
const file = fileOf(candles);

function rowsOf(result) {
  const columns = forecastColumns(result);
  return Array.from(columns.time, (_, row) =>
    Object.fromEntries(Object.keys(columns).map((name) => [name, columns[name][row]])),
  );
}

describe.each(['anchored', 'standard'])('the %s recipe', (recipe) => {
  const request = { file, recipe, samples: 400, step: 700, horizon: 'scalping' };

  test('changing or removing later candles changes no earlier forecast', async () => {
    const cut = 2800;
    const changed = { ...candles, high: candles.high.map((high, row) => (row > cut ? high * 1.02 : high)) };
    const forecastsUntil = async (last, other) =>
      rowsOf(await workbench().backtest({ ...request, file: fileOf(other) }))
        .filter(({ time }) => time <= candles.time[last])
        .map(({ time, side, forecast, lower, upper }) => [time, side, forecast, lower, upper]);
    expect(await forecastsUntil(cut, changed)).toEqual(await forecastsUntil(cut, candles));
    expect(
      await forecastsUntil(
        cut - 6,
        filterCandles(candles, (row) => row <= cut),
      ),
    ).toEqual(await forecastsUntil(cut - 6, candles));
  });

  test('a backtest forecast is the one that train and predict would have made', async () => {
    const bench = workbench();
    const from = candles.time[2000];
    const rows = rowsOf(await bench.backtest({ ...request, from: iso(from) }));
    expect(rows[0].time).toBe(from);
    await bench.train({ ...request, to: iso(from + 701 * CANDLE_MS) });
    const { scalping } = (await bench.predict({ file, at: iso(from + 751 * CANDLE_MS) })).predictions;
    const { forecast, lower, upper } = rows.find(
      ({ time, side }) => time === from + 750 * CANDLE_MS && side === 'low',
    );
    expect([forecast, lower, upper]).toEqual([scalping.min_ratio, ...scalping.min_ratio_interval]);
  });
});

test('the summary agrees with the forecasts, however the work is cut up', async () => {
  const result = await workbench({ thresholds: { high_mae: 1e-9 } }).backtest({ file });
  const rows = rowsOf(result).filter(({ horizon, side }) => horizon === 'swing' && side === 'high');
  const { high, months } = result.summary.horizons.swing;
  const naive = scoreRegression(
    rows.map((row) => row.actual),
    rows.map((row) => row.forecast),
  );
  for (const name of ['mae', 'rmse', 'r2']) expect(high[name].value / naive[name]).toBeCloseTo(1, 8);
  expect(high.coverage.value).toBe(
    rows.filter((row) => row.actual >= row.lower && row.actual <= row.upper).length / rows.length,
  );
  expect(high.mae.ci[0]).toBeLessThan(naive.mae);
  expect(high.mae.ci[1]).toBeGreaterThan(naive.mae);
  expect([high.rejection_rate, months['2024-01'].forecasts]).toEqual([1, 2 * rows.length]);
  expect(summaryColumns(result.summary).mae).toContain(high.mae.value);

  const spread = await workbench({}, { executor: { ...inlineExecutor, concurrency: 7 } }).backtest({ file });
  expect(rowsOf(spread)).toEqual(rowsOf(result));
});

test("on a random walk there is no skill over the whole walk's median", async () => {
  const walk = fileOf(walkCandles(30_000, seededRandom(4)));
  const rows = rowsOf(await workbench().backtest({ file: walk, samples: 5000, step: 2000 }));
  for (const name of ['scalping', 'position']) {
    const own = rows.filter(({ horizon }) => horizon === name);
    const actual = own.map((row) => row.actual);
    const constant = scoreRegression(actual, new Float64Array(own.length).fill(median(actual)));
    const ratio =
      scoreRegression(
        actual,
        own.map((row) => row.forecast),
      ).mae / constant.mae;
    expect(ratio).toBeGreaterThan(0.998);
    expect(ratio).toBeLessThan(1.04);
  }
});

test('the trees learn a rhythm that the anchor lacks', async () => {
  const request = {
    file: fileOf(walkCandles(12_000, seededRandom(6), busyMornings)),
    samples: 5000,
    step: 2000,
    horizon: 'intraday',
  };
  const maeWith = async (anchored_params) =>
    (await workbench({ anchored_params }).backtest(request)).summary.horizons.intraday.both.mae.value;
  expect((await maeWith({})) / (await maeWith({ n_estimators: 0 }))).toBeLessThan(0.99);
});

test('a history too short for the samples is refused', async () => {
  await expect(workbench().backtest({ file, samples: 5000 })).rejects.toThrow(
    /^Insufficient data to backtest TEST/,
  );
});

test("a file's name stays text in the report", async () => {
  const { summary } = await workbench().backtest({ file });
  const html = backtestHtml({ ...summary, source: { ...summary.source, label: '<script>x</script>.csv' } });
  expect(html).toContain('&lt;script&gt;x');
  expect(html).not.toMatch(/<script|NaN/);
});

test.skipIf(!hasTestData)(
  'on real candles that no prior has seen, forecasts beat ATR and intervals cover',
  async () => {
    const { summary } = await workbench().backtest({ file: [ETH_FILE], step: 576 });
    for (const { both, touch_calibration } of Object.values(summary.horizons)) {
      expect(both.skill_atr.value).toBeGreaterThan(0.02);
      expect(Math.abs(both.coverage.value - 0.8)).toBeLessThan(0.03);
      expect(both.volatile_coverage.value).toBeGreaterThan(0.76);
      expect(both.interval_skill.value).toBeGreaterThan(0.08);
      for (const { predicted, observed } of touch_calibration)
        expect(Math.abs(predicted - observed)).toBeLessThan(0.03);
    }
  },
);
