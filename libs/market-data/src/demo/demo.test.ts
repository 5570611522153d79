import fc from 'fast-check';
import { expect, test } from 'vitest';
import { candlesFrom, findGaps, loadCandles, loadTicks, ticksFrom } from '../index.ts';
import { at, candlesBetween, STEP } from '../market.fixture.ts';
import { viewSpan } from '../series.ts';
import { demoCandles } from './candles.ts';

const now = at('2025-03-10T12:03:00');
const demo = { symbol: 'DEMO', home: '', now };

test('it runs up to the last closed candle, and says that it is simulated', async () => {
  const { candles, source } = await loadCandles({ ...demo, count: 5000 });
  expect(candles.time).toHaveLength(5000);
  expect(candles.time.at(-1)).toBe(at('2025-03-10T11:55:00'));
  expect(findGaps(candles.time, STEP)).toEqual([]);
  expect(candlesFrom(candles)).toEqual(candles);
  expect(source).toMatchObject({ simulated: true, label: expect.stringContaining('simulated') });
});

test('a candle is the same whatever range is asked for', () => {
  const month = candlesBetween('2024-01-01', '2024-02-01');
  const instant = fc.integer({ min: at('2024-01-01'), max: at('2024-02-01') });
  fc.assert(
    fc.property(instant, instant, (a, b) => {
      const span = [Math.min(a, b), Math.max(a, b)];
      expect(demoCandles(span).close).toEqual(viewSpan(month, ...span).close);
    }),
  );
});

test('volatility clusters, while the direction cannot be foretold', () => {
  const { open, close } = candlesBetween('2023-01-01', '2024-01-01');
  const moves = close.map((price, row) => Math.log(price / open[row]));
  const autocorrelation = (values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    const moment = (lag) =>
      values.reduce((sum, value, row) => sum + (value - mean) * ((values[row + lag] ?? mean) - mean), 0);
    return moment(6) / moment(0);
  };
  expect(autocorrelation(moves.map(Math.abs))).toBeGreaterThan(0.15);
  expect(Math.abs(autocorrelation(moves))).toBeLessThan(0.02);
});

test('from, to, before and count select closed candles', async () => {
  const timesOf = async (options) => [...(await loadCandles({ ...demo, ...options })).candles.time];
  const period = { from: '2025-01-01T00:01:00Z', to: '2025-01-01T00:19:00Z' };
  const minutes = (...list) => list.map((minute) => at('2025-01-01') + minute * 60_000);
  expect(await timesOf(period)).toEqual(minutes(5, 10));
  expect(await timesOf({ ...period, before: 2 })).toEqual(minutes(-5, 0, 5, 10));
  expect(await timesOf({ ...period, before: 2, count: 3 })).toEqual(minutes(0, 5, 10));
  expect(await timesOf({ to: '2025-01-01T02:30:00Z', interval: '1h', count: 2 })).toEqual(minutes(0, 60));
  await expect(timesOf({ from: period.to, to: period.from })).rejects.toThrow('is not before --to');
});

test('its ticks are valid, and do not change as time passes', async () => {
  const from = '2025-03-09T22:00:00Z';
  const { ticks } = await loadTicks({ ...demo, from });
  const later = await loadTicks({ ...demo, from, now: now + 86_400_000 });
  expect(ticks.time.at(-1)).toBeGreaterThan(now - 60_000);
  expect(ticksFrom(ticks).time).toEqual(ticks.time);
  expect(viewSpan(later.ticks, 0, now).bid).toEqual(ticks.bid);
});
