import { compressionRegistry, CompressionType, tableFromIPC } from 'apache-arrow';
import { Decompress as Unzstd } from 'fzstd';
import { decompress as unlz4 } from 'lz4js';
import { checkBytes, checkRows, LIMITS } from '../limits.ts';
import type { Table } from '../table.ts';
import { tableOfArrow } from './arrow-table.ts';

/** Feather 2, or an Arrow IPC file or stream, compressed or not. */
export function parseArrowFile(bytes: Buffer, name: string): Table {
  const allowance = Math.min(LIMITS.wholeBytes, LIMITS.freeBytes + LIMITS.packingRatio * bytes.length);
  let unpacked = 0;
  const metered = (part: Uint8Array): Uint8Array => {
    checkBytes(name, (unpacked += part.length), allowance);
    return part;
  };
  const unzstd = (packed: Uint8Array): Uint8Array => {
    const parts: Uint8Array[] = [];
    new Unzstd((part) => void parts.push(metered(part))).push(packed, true);
    // A pooled Buffer could sit at an offset that doubles cannot be viewed at.
    return new Uint8Array(Buffer.concat(parts));
  };
  // The registry is global, but the parse below is synchronous.
  compressionRegistry.set(CompressionType.LZ4_FRAME, { decode: (packed) => metered(unlz4(packed)) });
  compressionRegistry.set(CompressionType.ZSTD, { decode: unzstd });
  const table = tableFromIPC(bytes);
  checkRows(name, table.numRows);
  return tableOfArrow(table);
}
