import { RecordBatchFileWriter } from 'apache-arrow';
import { toArrow } from '../arrow/index.ts';
import type { Columns } from './columns.ts';

export function arrowPieces(columns: Columns): Uint8Array[] {
  return [RecordBatchFileWriter.writeAll(toArrow(columns)).toUint8Array(true)];
}
