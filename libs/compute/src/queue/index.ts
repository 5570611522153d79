export { openQueue, type QueueOptions } from './coordinator.ts';
export { type QueueWorker, type QueueWorkerOptions, startQueueWorker } from './worker.ts';
