import { asRangecastError, type PlainError } from '@rangecast/errors';
import type { ForecastContext } from '../context.ts';
import type { TrainRequest } from '../options/index.ts';
import { inLanes, progressParts } from '../progress.ts';
import { jobFor } from '../rows/request.ts';
import { loadSymbol, type SymbolData } from './load-symbol.ts';
import { type SymbolHooks, type SymbolTraining, trainSymbol } from './train-symbol.ts';

export interface SymbolFailure {
  symbol: string;
  error: PlainError;
}

export type SymbolResult = SymbolTraining | SymbolFailure;

export interface TrainHooks extends Omit<SymbolHooks, 'onProgress'> {
  onProgress?: (fraction: number, symbol: string) => void;
  /** Called as each symbol ends, well or not. */
  onSymbol?: (result: SymbolResult) => void;
}

/** Symbols at a time: enough to keep every thread busy while one loads or saves, and no more in memory. */
const lanesFor = ({ executor }: ForecastContext): number => Math.ceil(executor.concurrency / 2) + 1;

/** The first symbol's rows, kept from the check so that a file is read once. */
const checkedData = new WeakMap<TrainRequest, SymbolData>();

/** Throws what training would throw for want of data, before anything is started. */
export async function checkTrainingData(
  request: TrainRequest,
  context: ForecastContext,
  signal?: AbortSignal,
): Promise<void> {
  for (const symbol of request.symbols) jobFor(symbol, request, context);
  if (request.keep_going && request.symbols.length > 1) return;
  await inLanes(request.symbols, lanesFor(context), async (symbol, index) => {
    const data = await loadSymbol(symbol, request, context, signal);
    if (index === 0) checkedData.set(request, data);
  });
}

/** Trains and saves each symbol. One that fails does not stop the others; a cancellation stops them all. */
export async function trainSymbols(
  request: TrainRequest,
  context: ForecastContext,
  hooks: TrainHooks = {},
): Promise<SymbolResult[]> {
  const { signal } = hooks;
  const results: SymbolResult[] = [];
  let current = request.symbols[0];
  const part = progressParts(request.symbols.length, (fraction) => hooks.onProgress?.(fraction, current));
  await inLanes(request.symbols, lanesFor(context), async (symbol, index) => {
    signal?.throwIfAborted();
    const onProgress = (fraction: number): void => {
      current = symbol;
      part(index)(fraction);
    };
    const checked = checkedData.get(request);
    checkedData.delete(request);
    try {
      const data = checked ?? (await loadSymbol(symbol, request, context, signal));
      results[index] = await trainSymbol(data, request.promote, context, { ...hooks, onProgress });
    } catch (thrown) {
      signal?.throwIfAborted();
      const error = asRangecastError(thrown);
      // Without workers, every other symbol would only wait and fail the same way.
      if (error.code === 'queue_unavailable') throw error;
      results[index] = { symbol, error: error.toJSON() };
    }
    onProgress(1);
    hooks.onSymbol?.(results[index]);
  });
  return results;
}
