import { tableFormatOf, writeTable } from '../write/write-table.ts';
import { type AnyRequest, loadAny, type LoadedSeries } from './load-any.ts';
import type { Extent } from './summary.ts';

export type DataSummary = Extent & Pick<LoadedSeries, 'timezone' | 'simulated' | 'notes'>;

/** Writes the data as a clean table, oldest first. A volume that the source lacks is an empty column. */
export async function convertData(request: AnyRequest, out: string): Promise<DataSummary> {
  tableFormatOf(out);
  const { series, extent, ...rest } = await loadAny(request);
  const columns = Object.entries(series).map(
    ([name, column]) => [name, column ?? new Float64Array(extent.rows).fill(NaN)] as const,
  );
  await writeTable(out, Object.fromEntries(columns));
  return { ...extent, ...rest };
}
