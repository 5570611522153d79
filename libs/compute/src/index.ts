export { inlineExecutor } from './inline.ts';
export { defineTask, type Executor, type RunOptions, type Task, type TaskContext } from './task.ts';
