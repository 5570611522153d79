import { resolve } from 'node:path';
import { parseOptions } from '@rangecast/errors';
import { predictRequestSchema } from '@rangecast/forecast/options';
import { Forecaster } from '@rangecast/forecast/predict';
import type { Endpoints } from '@rangecast/market-data';
import { loadConfig } from '@rangecast/runs/config';
import { readEnvironment } from '@rangecast/runs/environment';

export interface ForecasterOptions {
  /** Serve this version, and not whichever is live. */
  model_version?: string;
  /** By default, from the same environment variables as the command. */
  endpoints?: Endpoints;
}

/**
 * Serves a symbol's models in this process, and picks up newly accepted ones by itself.
 *
 * @example
 * const forecast = await loadForecaster('.', 'BTCUSDT').predict(candles);
 */
export function loadForecaster(home: string, symbol: string, options: ForecasterOptions = {}): Forecaster {
  const request = parseOptions(predictRequestSchema, { symbol, model_version: options.model_version });
  const { endpoints = readEnvironment(process.env).endpoints } = options;
  const surroundings = { home: resolve(home), endpoints, config: loadConfig(home), now: Date.now };
  return new Forecaster(request.symbol, surroundings, request.model_version);
}
