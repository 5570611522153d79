import type { Task } from '@rangecast/compute';
import { searchTasks } from '../search/index.ts';
import { artifactsTask } from './artifacts.ts';
import { classifyTask } from './classify.ts';
import { describeTask } from './describe.ts';
import { exportRowsTask } from './export-rows.ts';
import { fitTask } from './fit.ts';
import { loadTask } from './load.ts';
import { prepareTask } from './prepare.ts';

export const tasks: Task[] = [
  loadTask,
  describeTask,
  prepareTask,
  exportRowsTask,
  ...searchTasks,
  fitTask,
  artifactsTask,
  classifyTask,
];
