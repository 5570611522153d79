import type { Executor } from '@rangecast/compute';
import type { Endpoints } from '@rangecast/market-data';
import type { OnProgress } from './progress.ts';

/** What the study needs from whoever runs it. */
export interface Surroundings {
  home: string;
  executor: Executor;
  signal?: AbortSignal;
  endpoints?: Endpoints;
  /** Epoch milliseconds. */
  now: () => number;
}

export interface StudySurroundings extends Surroundings {
  onProgress: OnProgress;
  /** A folder for the rows that the classifiers get. It is no part of a request, which may come from afar. */
  exportRows?: string;
  /** How many versions of a saved classifier to keep. */
  keepVersions: number;
}
