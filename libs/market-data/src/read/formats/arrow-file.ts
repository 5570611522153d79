import { compressionRegistry, CompressionType, tableFromIPC } from 'apache-arrow';
import { Decompress as Unzstd } from 'fzstd';

import { allowanceFor, checkBytes, checkRows, LIMITS } from '../limits.ts';
import type { Table } from '../table.ts';
import { tableOfArrow } from './arrow-table.ts';
import { decodeLz4Frame } from './lz4-frame.ts';

/** Feather 2, or an Arrow IPC file or stream, compressed or not. */
export function parseArrowFile(bytes: Buffer, name: string): Table {
  const allowance = Math.min(LIMITS.wholeBytes, allowanceFor(bytes.length));
  let unpacked = 0;
  const meter = (count: number): void => checkBytes(name, (unpacked += count), allowance);
  const unzstd = (packed: Uint8Array): Uint8Array => {
    const parts: Uint8Array[] = [];
    new Unzstd((part) => {
      meter(part.length);
      parts.push(part);
    }).push(packed, true);
    // A pooled Buffer could sit at an offset that doubles cannot be viewed at.
    return new Uint8Array(Buffer.concat(parts));
  };
  // The registry is global, but the parse below is synchronous.
  compressionRegistry.set(CompressionType.LZ4_FRAME, { decode: (packed) => decodeLz4Frame(packed, meter) });
  compressionRegistry.set(CompressionType.ZSTD, { decode: unzstd });
  const table = tableFromIPC(bytes);
  checkRows(name, table.numRows);
  return tableOfArrow(table);
}
