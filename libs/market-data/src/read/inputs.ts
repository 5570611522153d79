import { createReadStream, readFileSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { RangecastError } from '@rangecast/errors';
import type { Watch } from '../request.ts';
import { checkBytes, LIMITS } from './limits.ts';

/** Bytes that can be read more than once: a file, or something inside one. */
export interface Input {
  /** For messages: no absolute path. */
  name: string;
  /** Some formats keep facts in the names of their folders. */
  path: string;
  /** Where it is known without reading. */
  size?: number;
  open(chunkBytes: number): AsyncIterable<Buffer> | Iterable<Buffer>;
}

export const CHUNK_BYTES = 1 << 20;

const DATA_FILE = /\.(csv|tsv|txt|dat|json|jsonl|ndjson|arrows?|feather|ipc|parquet|pq|bi5|gz|zip)$/i;
const NOT_DATA = /(^|[\\/])([._]|readme|licen[cs]e)/i;

/** Whether a member of a folder or an archive is worth reading. */
export const isDataFile = (relativePath: string): boolean =>
  DATA_FILE.test(relativePath) && !NOT_DATA.test(relativePath.replace(/^\.\//, ''));

/** Puts part2 before part10. */
export function inNaturalOrder(one: string, other: string): number {
  const [a, b] = [one, other].map((name) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0')));
  return a < b ? -1 : a > b ? 1 : 0;
}

export async function bytesOf(input: Input, limit = LIMITS.wholeBytes): Promise<Buffer> {
  checkBytes(input.name, input.size ?? 0, limit);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input.open(Math.max(CHUNK_BYTES, input.size ?? 0))) {
    checkBytes(input.name, (size += chunk.length), limit);
    chunks.push(chunk);
  }
  return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
}

/** At least the first `bytes`, if there are so many. */
export async function headOf(input: Input, bytes: number): Promise<Buffer> {
  let head: Buffer = Buffer.alloc(0);
  for await (const chunk of input.open(bytes))
    if ((head = head.length > 0 ? Buffer.concat([head, chunk]) : chunk).length >= bytes) break;
  return head;
}

export const memoryInput = (name: string, bytes: Buffer): Input => ({
  name,
  path: name,
  size: bytes.length,
  open: () => [bytes],
});

async function filesAt(path: string): Promise<{ name: string; path: string; size?: number }[]> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
    throw new RangecastError('not_found', `There is no file ${path}. Check the path.`);
  });
  if (!stats.isDirectory())
    return [{ name: basename(path), path: resolve(path), size: stats.isFile() ? stats.size : undefined }];
  const files = [];
  for (const name of (await readdir(path, { recursive: true })).filter(isDataFile).sort(inNaturalOrder)) {
    const member = await stat(join(path, name));
    if (member.isFile()) files.push({ name, path: resolve(path, name), size: member.size });
  }
  if (files.length > 0) return files;
  throw new RangecastError(
    'not_found',
    `The folder ${path} holds no CSV, JSON, Arrow, Parquet or .bi5 file.`,
  );
}

/** The files named, and the data files of the folders named. Reading them reports progress. */
export async function fileInputs(paths: string[], { signal, onProgress }: Watch): Promise<Input[]> {
  const files = (await Promise.all(paths.map(filesAt))).flat();
  const total = files.reduce((sum, { size = 0 }) => sum + size, 1);
  const inputs: Input[] = [];
  let [before, furthest] = [0, 0];
  for (const file of files) {
    const start = before;
    before += file.size ?? 0;
    const open = async function* (highWaterMark: number): AsyncGenerator<Buffer> {
      let position = start;
      // A stream costs more than reading a small file does. The pause lets signals and timers through.
      const isSmall = file.size !== undefined && file.size <= CHUNK_BYTES;
      const chunks = isSmall
        ? [await setImmediate(readFileSync(file.path))]
        : createReadStream(file.path, { highWaterMark });
      for await (const chunk of chunks as AsyncIterable<Buffer>) {
        signal?.throwIfAborted();
        furthest = Math.max(furthest, (position += chunk.length));
        onProgress?.(Math.min(1, furthest / total), file.name);
        yield chunk;
      }
    };
    // A pipe can be read only once.
    const input = { ...file, open };
    inputs.push(file.size === undefined ? memoryInput(file.name, await bytesOf(input)) : input);
  }
  return inputs;
}
