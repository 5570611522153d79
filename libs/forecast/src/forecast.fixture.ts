import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inlineExecutor } from '@rangecast/compute';
import { scratchFolder } from '@rangecast/testing';
import { candlesAsCsv } from '@rangecast/testing/candles';
import {
  backtest,
  backtestRequestSchema,
  forecastConfigSchema,
  predictRequestSchema,
  predictSymbol,
  trainRequestSchema,
  trainSymbols,
  tune,
  tuneRequestSchema,
} from './index.ts';

export function fileOf(candles) {
  const file = join(scratchFolder(), 'candles.csv');
  writeFileSync(file, candlesAsCsv(candles));
  return [file];
}

/** The workflows for the symbol TEST, on an empty home folder and on this thread. */
export function workbench(config = {}, surroundings = {}) {
  const context = {
    home: scratchFolder(),
    config: forecastConfigSchema.parse(config),
    now: Date.now,
    executor: inlineExecutor,
    ...surroundings,
  };
  const symbol = 'TEST';
  return {
    context,
    home: context.home,
    train: async (request, hooks) =>
      (await trainSymbols(trainRequestSchema.parse({ symbols: [symbol], ...request }), context, hooks))[0],
    predict: (request) => predictSymbol(predictRequestSchema.parse({ symbol, ...request }), context),
    backtest: (request) => backtest(backtestRequestSchema.parse({ symbol, ...request }), context),
    tune: (request) => tune(tuneRequestSchema.parse({ symbol, ...request }), context),
  };
}

export const iso = (ms) => new Date(ms).toISOString();

/** Three times as volatile from 04:00 to 08:00 UTC, when the built-in rhythm expects calm. */
export const busyMornings = (time) => (Math.floor(new Date(time).getUTCHours() / 4) === 1 ? 0.003 : 0.001);
