import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { testDataPath } from '../index.ts';

export const BTC_FILE = testDataPath('candles/BTCUSDT-5m-2023-03_2025-08.csv.gz');
export const ETH_FILE = testDataPath('candles/ETHUSDT-5m-2024.csv.gz');
export const BNB_FILE = testDataPath('candles/BNBUSDT-5m-2022-12_2023-10.csv.gz');
export const SOL_FILE = testDataPath('candles/SOLUSDT-futures-5m-2025.csv.gz');

const FIELDS = ['time', 'open', 'high', 'low', 'close', 'volume'] as const;

export type TestCandles = Record<(typeof FIELDS)[number], Float64Array>;

function fromRows(rows: number[][]): TestCandles {
  const columns = FIELDS.map((name, field) => [name, Float64Array.from(rows, (row) => row[field])]);
  return Object.fromEntries(columns) as TestCandles;
}

/** Reads a gzipped archive file with millisecond times, independently of the product's reader. */
export function readCandlesNaively(file: string): TestCandles {
  const lines = gunzipSync(readFileSync(file)).toString().trim().split('\n');
  return fromRows(lines.filter((line) => /^\d/.test(line)).map((line) => line.split(',').map(Number)));
}

/** A random walk of 5-minute candles from the start of 2024, ten steps to a candle. */
export function walkCandles(
  count: number,
  random: () => number,
  volatilityAt: (time: number) => number = () => 0.001,
): TestCandles {
  let price = 100;
  return fromRows(
    Array.from({ length: count }, (_, row) => {
      const time = Date.UTC(2024, 0, 1) + row * 300_000;
      const path = [price];
      for (let step = 0; step < 10; step++)
        path.push((price *= Math.exp(volatilityAt(time) * (random() - 0.5))));
      return [time, path[0], Math.max(...path), Math.min(...path), price, 1 + random()];
    }),
  );
}

export function filterCandles(candles: TestCandles, keep: (row: number) => boolean): TestCandles {
  const columns = FIELDS.map((name) => [name, candles[name].filter((_, row) => keep(row))]);
  return Object.fromEntries(columns) as TestCandles;
}

export function candlesAsCsv(candles: TestCandles): string {
  const lines = Array.from(candles.time, (_, row) => FIELDS.map((name) => candles[name][row]).join());
  return `open_time,open,high,low,close,volume\n${lines.join('\n')}\n`;
}
