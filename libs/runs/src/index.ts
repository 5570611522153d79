// This entry stays light, so that the pool's threads start before anything else loads. The config is in
// `@rangecast/runs/config`; `@rangecast/runs/records` reads runs and the training status without a pool.
export { startWorker } from './executors.ts';
export { openRunner } from './open-runner.ts';
export type { StartedRun } from './run.ts';
export type {
  RunContext,
  Runner,
  RunnerContext,
  RunnerOptions,
  StartOptions,
  TrainingOptions,
} from './runner.ts';
