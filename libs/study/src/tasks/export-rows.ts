import { join } from 'node:path';
import { defineTask } from '@rangecast/compute';
import { writeTable } from '@rangecast/market-data';
import type { Prepared } from './prepare.ts';

export interface ExportRowsInput {
  folder: string;
  tables: Pick<Prepared, 'train' | 'test'>;
}

export const exportRowsTask = defineTask({
  name: 'study.export-rows',
  local: true,
  async run({ folder, tables }: ExportRowsInput): Promise<null> {
    for (const [name, { data, labels }] of Object.entries(tables)) {
      const components = data.columns.map((column, place) => [`pc${place + 1}`, column] as const);
      await writeTable(join(folder, `${name}.csv`), {
        ...Object.fromEntries(components),
        label: new Float64Array(labels),
      });
    }
    return null;
  },
});
