import { asRangecastError, RangecastError } from '@rangecast/errors';
import type { Task } from '../task.ts';
import {
  CANCELLED,
  forPosting,
  POLL_MS,
  PROGRESS,
  PROGRESS_SCALE,
  type TaskReply,
  type TaskRequest,
} from '../thread-message.ts';

/** Loads the tasks whose names start with `<key>.`, so that a thread imports only the code it runs. */
export type TaskCatalogue = Record<string, () => Promise<Task[]>>;

async function findTask(catalogue: TaskCatalogue, name: string): Promise<Task> {
  const family = name.split('.')[0];
  const tasks = Object.hasOwn(catalogue, family) ? await catalogue[family]() : [];
  const task = tasks.find((candidate) => candidate.name === name);
  if (!task) throw new RangecastError('internal', `No task is named ${name}.`);
  return task;
}

/** Makes the default export of a pool's worker file. */
export function taskHandler(catalogue: TaskCatalogue): (request: TaskRequest) => Promise<TaskReply> {
  return async ({ name, input, control, refuseLocal }) => {
    const cancellation = new AbortController();
    const { signal } = cancellation;
    const noticeCancellation = (): void => {
      if (Atomics.load(control, CANCELLED)) cancellation.abort();
    };
    const progress = (fraction: number): void => {
      Atomics.store(control, PROGRESS, fraction * PROGRESS_SCALE);
      noticeCancellation();
      signal.throwIfAborted();
    };
    const poll = setInterval(noticeCancellation, POLL_MS);
    try {
      const task = await findTask(catalogue, name);
      if (task.local && refuseLocal)
        throw new RangecastError('internal', `${name} can run only where its run began.`);
      progress(0);
      return { output: forPosting(await task.run(input as never, { progress, signal })) };
    } catch (error) {
      return { error: asRangecastError(error).toJSON() };
    } finally {
      clearInterval(poll);
    }
  };
}
