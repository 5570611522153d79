import { seededRandom } from '@rangecast/kernels';
import { hasPeers, hasTestData, runPeer } from '@rangecast/testing';
import { ETH_FILE, filterCandles, readCandlesNaively, walkCandles } from '@rangecast/testing/candles';
import fc from 'fast-check';
import { BollingerBands, EMA, RSI, SMA } from 'trading-signals';
import { describe, expect, test } from 'vitest';
import {
  computeFeatures,
  computeTargets,
  LOOKBACK,
  MAX_LAG,
  sliceCandles,
  unbrokenRuns,
  WARM_UP,
} from './index.ts';

const INTERVAL = 300_000;
const walk = walkCandles(10_000, seededRandom(1));

function featuresOf(candles, set = { volume: true, lags: [] }) {
  const { names, columns } = computeFeatures(candles, set, INTERVAL);
  return Object.fromEntries(names.map((name, column) => [name, columns[column]]));
}

const rowOf = (features, row) => Object.values(features).map((column) => column.at(row));

describe('features', () => {
  const withLags = { volume: true, lags: [1, MAX_LAG] };
  const whole = featuresOf(walk, withLags);

  test('appending candles changes no earlier row', () => {
    fc.assert(
      fc.property(fc.integer({ min: WARM_UP + 1, max: 9999 }), (end) => {
        const earlier = featuresOf(sliceCandles(walk, 0, end), withLags);
        expect(rowOf(earlier, -1)).toEqual(rowOf(whole, end - 1 - WARM_UP));
      }),
    );
  });

  test('a row served from its look-back alone equals the row used in training, to the bit', () => {
    fc.assert(
      fc.property(fc.integer({ min: LOOKBACK, max: 10_000 }), (end) => {
        const served = computeFeatures(
          sliceCandles(walk, end - LOOKBACK, end),
          withLags,
          INTERVAL,
          LOOKBACK - 1,
        );
        expect(rowOf(served.columns, 0)).toEqual(rowOf(whole, end - 1 - WARM_UP));
      }),
    );
  });

  test('no feature depends on the price level', () => {
    const scaled = { ...walk };
    for (const name of ['open', 'high', 'low', 'close'])
      scaled[name] = walk[name].map((price) => price / 2 ** 20);
    expect(rowOf(featuresOf(scaled, withLags), -1)).toEqual(rowOf(whole, -1));
  });

  test('flat candles without volume are ordinary data', () => {
    const price = new Float64Array(200).fill(0.3337);
    const time = walk.time.subarray(0, 200);
    const flat = featuresOf({
      time,
      open: price,
      high: price,
      low: price,
      close: price,
      volume: new Float64Array(200),
    });
    for (const column of Object.values(flat)) expect(column.every(Number.isFinite)).toBe(true);
    expect([
      flat.rsi_14[0],
      flat.bollinger_position[9],
      flat.bollinger_width[9],
      flat.volume_ratio_20[9],
    ]).toEqual([50, 0.5, 0, 1]);
  });

  test('a lag repeats an earlier row, and is missing before there is one', () => {
    expect(whole.rsi_14_lag_1[100]).toBe(whole.rsi_14[99]);
    expect(whole[`rsi_14_lag_${MAX_LAG}`][0]).toBeNaN();
  });

  test('indicators equal those of trading-signals', () => {
    const [rsi, bands, sma, fast, slow, signal] = [
      new RSI(14),
      new BollingerBands(20, 2),
      new SMA(50),
      new EMA(12),
      new EMA(26),
      new EMA(9),
    ];
    walk.close.subarray(0, 2000).forEach((close, candle) => {
      const [strength, band, average] = [rsi, bands, sma].map((indicator) => indicator.add(close));
      const macd = fast.add(close) - slow.add(close);
      const macdSignal = signal.add(macd);
      if (candle < 500) return;
      const row = candle - WARM_UP;
      expect(whole.rsi_14[row]).toBeCloseTo(strength, 4);
      expect(whole.bollinger_position[row]).toBeCloseTo((close - band.lower) / (band.upper - band.lower), 5);
      expect(whole.sma_ratio_50[row]).toBeCloseTo(close / average - 1, 8);
      expect(whole.macd[row]).toBeCloseTo(macd / close, 8);
      expect(whole.macd_signal[row]).toBeCloseTo(macdSignal / close, 8);
    });
  });

  test.skipIf(!hasPeers || !hasTestData)('every feature equals TA-Lib on real candles', () => {
    const theirs = runPeer('candle_features.py', { file: ETH_FILE, candles: 5000, rows: 2500 });
    const ours = featuresOf(sliceCandles(readCandlesNaively(ETH_FILE), -5000));
    expect(Object.keys(theirs).sort()).toEqual(Object.keys(ours).sort());
    for (const [name, expected] of Object.entries(theirs)) {
      const errors = ours[name].subarray(-2500).map((value, row) => Math.abs(value - expected[row]));
      expect(Math.max(...errors) / Math.max(...expected.map(Math.abs)), name).toBeLessThan(1e-5);
    }
  });
});

describe('targets', () => {
  test.each([false, true])(
    'equal the formula, and never span a gap (current candle: %s)',
    (includeCurrent) => {
      const candles = filterCandles(walk, (row) => row < 400 && row !== 100 && row !== 250);
      fc.assert(
        fc.property(fc.integer({ min: 1, max: 80 }), (n) => {
          const { high, low } = computeTargets(
            candles,
            { candles: n, include_current_candle: includeCurrent },
            INTERVAL,
          );
          const naive = (ratio) =>
            candles.close.map((close, row) => {
              const first = includeCurrent ? row : row + 1;
              const last = first + n - 1;
              return candles.time[last] - candles.time[row] === (last - row) * INTERVAL
                ? ratio(first, close)
                : NaN;
            });
          expect(high).toEqual(
            naive((first, close) => Math.max(...candles.high.subarray(first, first + n)) / close - 1),
          );
          expect(low).toEqual(
            naive((first, close) => 1 - Math.min(...candles.low.subarray(first, first + n)) / close),
          );
        }),
      );
    },
  );

  test('a weekend does not break daily candles, but a missing weekday does', () => {
    const days = [4, 5, 8, 9, 11].map((day) => Date.UTC(2024, 0, day));
    expect(unbrokenRuns(Float64Array.from(days), 86_400_000)).toEqual(Int32Array.of(3, 2, 1, 0, 0));
  });
});
