export { cancelRun, listRuns, readRun, readRunResult } from './read.ts';
export { RUN_KINDS, RUN_STATUSES, type RunKind, type RunRecord, type RunStatus } from './record.ts';
export {
  type HorizonResult,
  type TrainingFailure,
  type TrainingStatus,
  trainingStatus,
  type TrainingSummary,
} from './training-status.ts';
