import { defineTask, type Task } from '@rangecast/compute';
import type { DatasetRequest, LoadedDataset } from '../rows/load.ts';

export const datasetTask = defineTask<DatasetRequest, LoadedDataset>({
  name: 'candles.dataset',
  local: true,
  run: async (request, context) => (await import('../rows/load.ts')).loadDataset(request, context),
});

export const tasks: Task[] = [datasetTask];
