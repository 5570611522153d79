import { defineTask, type Task } from '@rangecast/compute';
import type { Feed, FeedRequest, LiveScore, ReplayRequest } from './replay.ts';

export type { Feed, FeedRequest, LiveScore } from './replay.ts';

/** Where a symbol's candles would come from now, and how far they reach. */
export const feedTask = defineTask<FeedRequest, Feed>({
  name: 'monitor.feed',
  local: true,
  run: async (request, { signal }) => (await import('./replay.ts')).describeFeed(request, signal),
});

/** Scores a model on the candles that have closed since it was trained. Gives null while there is no outcome. */
export const replayTask = defineTask<ReplayRequest, LiveScore | null>({
  name: 'monitor.replay',
  local: true,
  run: async (request, { signal }) => (await import('./replay.ts')).replay(request, signal),
});

export const monitoringTasks: Task[] = [feedTask, replayTask];
