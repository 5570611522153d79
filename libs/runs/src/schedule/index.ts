// What the scheduler keeps on disk, for itself and for any process that shows it.
export { appendLiveErrors, type LiveError, readLiveErrors } from './live-errors.ts';
export {
  lockScheduler,
  type PendingRetraining,
  readSchedulerState,
  type Retraining,
  type SchedulerState,
  type SchedulerStatus,
  schedulerStatus,
  writeSchedulerState,
} from './state.ts';
