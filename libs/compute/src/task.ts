export interface TaskContext {
  /** Reports the share done, from 0 to 1. It is cheap, and throws once the task is cancelled. */
  progress: (fraction: number) => void;
  /** Aborts when the task is cancelled. Only work that awaits can see it; loops call `progress`. */
  signal: AbortSignal;
}

/**
 * A unit of work that can run on another thread or machine. Its input and output are JSON values in which
 * typed arrays may stand at any depth. Arrays are immutable once given to an executor.
 */
export interface Task<Input = never, Output = unknown> {
  name: string;
  /** Set on tasks that need this machine's disk or network, which a queue must not send away. */
  local?: boolean;
  run(input: Input, context: TaskContext): Output | Promise<Output>;
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
}

export interface Executor {
  /** How many tasks can run at once. Results never depend on it. */
  readonly concurrency: number;
  /** Rejects with a `RangecastError`; with the signal's reason, if that is one. */
  run<Input, Output>(task: Task<Input, Output>, input: Input, options?: RunOptions): Promise<Output>;
  close(): Promise<void>;
}

export function defineTask<Input, Output>(task: Task<Input, Output>): Task<Input, Output> {
  return task;
}
