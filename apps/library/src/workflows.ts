import { resolve } from 'node:path';
import { parseOptions } from '@rangecast/errors';
import type { BacktestSummary, Forecast, SymbolResult, Tuning } from '@rangecast/forecast';
import {
  backtestRequestSchema,
  predictRequestSchema,
  trainRequestSchema,
  tuneRequestSchema,
} from '@rangecast/forecast/options';
import { predictSymbol } from '@rangecast/forecast/predict';
import type { Endpoints } from '@rangecast/market-data';
import { readEnvironment } from '@rangecast/runs/environment';
import type * as z from 'zod';

/** What is left out comes from the same environment variables as the command reads. */
export interface RangecastOptions {
  home?: string;
  threads?: number;
  endpoints?: Endpoints;
  redisUrl?: string;
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

/** The commands as functions, on one warm pool of threads. Requests take the commands' options in snake_case. */
export interface Rangecast {
  train(request: z.input<typeof trainRequestSchema>, options?: RunOptions): Promise<SymbolResult[]>;
  predict(request: z.input<typeof predictRequestSchema>): Promise<Forecast>;
  backtest(request: z.input<typeof backtestRequestSchema>, options?: RunOptions): Promise<BacktestSummary>;
  tune(request: z.input<typeof tuneRequestSchema>, options?: RunOptions): Promise<Tuning>;
  /** Cancels what is running and stops the threads. */
  close(): Promise<void>;
}

/**
 * @example
 * const rangecast = await openRangecast({ home: '.' });
 * const [result] = await rangecast.train({ symbols: ['DEMO'], samples: 5000 });
 * await rangecast.close();
 */
export async function openRangecast(options: RangecastOptions = {}): Promise<Rangecast> {
  const { home = '.', ...settings } = { ...readEnvironment(process.env), ...options };
  const { openRunner } = await import('@rangecast/runs');
  const { startBacktest, startTuning } = await import('@rangecast/runs/evaluation');
  const runner = await openRunner({ ...settings, home: resolve(home) });
  const watching = (run?: RunOptions): RunOptions & { trigger: string } => ({ ...run, trigger: 'library' });
  return {
    async train(request, run) {
      return (await runner.startTraining(parseOptions(trainRequestSchema.strict(), request), watching(run)))
        .done;
    },
    async predict(request) {
      return predictSymbol(parseOptions(predictRequestSchema.strict(), request), runner.context);
    },
    async backtest(request, run) {
      const { done } = await startBacktest(
        runner,
        parseOptions(backtestRequestSchema.strict(), request),
        watching(run),
      );
      return (await done).summary;
    },
    async tune(request, run) {
      return (await startTuning(runner, parseOptions(tuneRequestSchema.strict(), request), watching(run)))
        .done;
    },
    close: () => runner.close(),
  };
}
