import type { Executor } from '@rangecast/compute';
import type { Endpoints } from '@rangecast/market-data';
import type { ForecastConfig } from './options/index.ts';

/** The disk, the network and the clock, as an app hands them in. */
export interface Surroundings {
  home: string;
  endpoints?: Endpoints;
  config: ForecastConfig;
  /** Epoch milliseconds. */
  now: () => number;
}

export interface ForecastContext extends Surroundings {
  executor: Executor;
}
