import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '@rangecast/testing';
import { demoCandles } from './demo/candles.ts';
import { loadAny } from './manage/load-any.ts';
import { compact, pickRows } from './series.ts';

export const STEP = 300_000;
export const at = (text) => Date.parse(text.length > 10 ? `${text}Z` : text);

export const candlesBetween = (from, to) => compact(demoCandles([at(from), at(to)]));

export const keepRows = (series, test) =>
  pickRows(
    series,
    [...series.time.keys()].filter((row) => test(series.time[row], row)),
  );

export const rowsOf = (series) =>
  Array.from(series.time, (_, row) => Object.values(series).map((column) => column?.[row] ?? null));

export const csvOf = (series) => `${[Object.keys(series), ...rowsOf(series)].join('\n')}\n`;

export function saved(content, name = 'prices.csv', folder = scratchFolder()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const readPath = (path, options = {}) => loadAny({ home: '', file: [path].flat(), ...options });
export const readText = (content, options = {}) => readPath(saved(content), options);
