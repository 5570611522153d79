import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { RangecastError } from '@rangecast/errors';
import { writeAtomically } from './atomic.ts';
import { type Columns, presentColumns } from './columns.ts';
import { csvPieces } from './csv.ts';

/** The format that a path's ending names. Call it early to refuse a path before any slow work. */
export function tableFormatOf(path: string): 'csv' | 'arrow' {
  if (/\.csv$/i.test(path)) return 'csv';
  if (/\.(arrow|feather)$/i.test(path)) return 'arrow';
  throw new RangecastError(
    'invalid_input',
    `Cannot tell the format of ${path}. End its name with .csv or .arrow.`,
  );
}

/**
 * Writes a .csv or .arrow file, whole or not at all. NaN is written as no value, and `time` as UTC times.
 *
 *     await writeTable('forecasts.csv', { time, side: ['high', 'low'], forecast });
 */
export async function writeTable(path: string, columns: Columns): Promise<void> {
  const format = tableFormatOf(path);
  if (new Set(presentColumns(columns).map(([, { length }]) => length)).size > 1)
    throw new RangecastError('internal', `The columns for ${path} differ in length.`);
  await mkdir(dirname(path), { recursive: true });
  await writeAtomically(
    path,
    format === 'csv' ? csvPieces(columns) : (await import('./arrow.ts')).arrowPieces(columns),
  );
}
