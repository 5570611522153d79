// https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md
// lz4js's own frame reader looks for a block's checksum before the block, and so garbles what Polars writes.

import { decompressBlock } from 'lz4js';

const MAGIC = 0x184d2204;
const FLAG = { blockChecksums: 0x10, contentSize: 0x08 };
const STORED_BIT = 2 ** 31;
/** No byte of a block stands for more than this many. */
const BEST_RATIO = 255;

/** `onBlock` learns each block's unpacked size, and may throw to stop. */
export function decodeLz4Frame(packed: Uint8Array, onBlock: (bytes: number) => void): Uint8Array {
  const frame = new DataView(packed.buffer, packed.byteOffset, packed.length);
  if (frame.getUint32(0, true) !== MAGIC) throw new Error('no LZ4 frame');
  const [flags, largestBlock] = [packed[4], 4 ** (4 + ((packed[5] >> 4) & 7))];
  const blocks: { start: number; size: number; isStored: boolean }[] = [];
  for (let at = flags & FLAG.contentSize ? 15 : 7, word; (word = frame.getUint32(at, true)) !== 0;) {
    blocks.push({ start: at + 4, size: word % STORED_BIT, isStored: word >= STORED_BIT });
    at += 4 + (word % STORED_BIT) + (flags & FLAG.blockChecksums ? 4 : 0);
  }
  const out = new Uint8Array(
    blocks.reduce((sum, { size }) => sum + Math.min(largestBlock, BEST_RATIO * size), 0),
  );
  let length = 0;
  for (const { start, size, isStored } of blocks) {
    if (isStored) out.set(packed.subarray(start, start + size), length);
    const end = isStored ? length + size : decompressBlock(packed, out, start, size, length);
    if (!(end <= out.length)) throw new Error('an LZ4 block is too long');
    onBlock(end - length);
    length = end;
  }
  return out.subarray(0, length);
}
