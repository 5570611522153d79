import type { TargetWindow } from '@rangecast/features';
import { type SourceOptions, sourceOptionsSchema } from '@rangecast/market-data/options';
import type { Surroundings } from '../context.ts';
import { type Recipe, type Samples, type Settings, settingsFor } from '../options/config.ts';
import { windowsFor } from '../options/plans.ts';
import type { DatasetRequest } from './load.ts';

export function sourceOf(
  symbol: string | undefined,
  options: SourceOptions,
  { home, endpoints, now }: Surroundings,
): DatasetRequest['source'] {
  return { ...sourceOptionsSchema.parse(options), symbol, home, endpoints, now: now() };
}

export type JobRequest = SourceOptions & { horizon: string; recipe?: Recipe; samples?: Samples };

/** A request for one symbol, with the config filling in what it leaves out. */
export interface Job {
  settings: Settings;
  recipe: Recipe;
  samples: Samples;
  windows: Record<string, TargetWindow>;
  /** Asks for the newest rows that `samples` needs. */
  data: DatasetRequest;
}

export function jobFor(symbol: string | undefined, request: JobRequest, surroundings: Surroundings): Job {
  const settings = settingsFor(surroundings.config, symbol);
  const { recipe = settings.recipe, samples = settings.samples } = request;
  const windows = windowsFor(settings, request.horizon);
  const source = sourceOf(symbol, request, surroundings);
  const data = { source, windows, lags: settings.lags, samples: samples === 'all' ? undefined : samples };
  return { settings, recipe, samples, windows, data };
}
