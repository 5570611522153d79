import type { Task } from '@rangecast/compute';

export const tasks: Task[] = [];
