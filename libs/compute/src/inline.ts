import { asRangecastError } from '@rangecast/errors';
import type { Executor, RunOptions, Task } from './task.ts';

/** Runs each task on the calling thread, for work too small to be worth starting a pool. */
export const inlineExecutor: Executor = {
  concurrency: 1,
  async run<Input, Output>(task: Task<Input, Output>, input: Input, options: RunOptions = {}) {
    const { signal = new AbortController().signal, onProgress } = options;
    const progress = (fraction: number): void => {
      signal.throwIfAborted();
      onProgress?.(fraction);
    };
    try {
      progress(0);
      return await task.run(input, { progress, signal });
    } catch (error) {
      throw asRangecastError(signal.aborted ? signal.reason : error);
    }
  },
  close: () => Promise.resolve(),
};
