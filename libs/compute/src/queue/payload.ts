import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import type { Redis } from 'ioredis';
import { mapArrays, type TypedArray } from '../arrays.ts';

// V8's format is the one that threads use, so NaN, -0 and undefined arrive as they do in a pool.

export interface JobData {
  /** The input, with each array replaced by a one-element array that indexes `hashes`. */
  skeleton: string;
  hashes: string[];
}

/** How much of the arrays that no task needs just now is kept, in Redis and in each worker. */
const CACHE_BYTES = 256 << 20;
/** A command for each array costs more than a small array does, and one for all would copy too much at once. */
const COMMAND_BYTES = 16 << 20;

const knownHashes = new WeakMap<TypedArray, string>();

function hashOf(array: TypedArray): string {
  let hash = knownHashes.get(array);
  if (!hash) {
    hash = createHash('sha256').update(`${array.constructor.name}:`).update(array).digest('base64url');
    knownHashes.set(array, hash);
  }
  return hash;
}

/** Moves an entry to the end of its map, which keeps the least recently used first. */
function touch<Entry>(cache: Map<string, Entry>, hash: string, entry: Entry): Entry {
  cache.delete(hash);
  cache.set(hash, entry);
  return entry;
}

/** The coordinator's side: puts each distinct array in Redis once, however many tasks read it. */
export class InputUploads {
  private readonly uploads = new Map<string, { bytes: number; users: number }>();
  private bytes = 0;

  constructor(
    private readonly redis: Redis,
    private readonly keyPrefix: string,
  ) {}

  /** Later commands on the same connection find the arrays in place. `release` says that the task has ended. */
  pack(input: unknown): { data: JobData; sent: Promise<unknown>; release: () => void } {
    const arrays: TypedArray[] = [];
    const skeleton = serialize(mapArrays(input, (array) => Uint32Array.of(arrays.push(array) - 1)));
    const hashes = arrays.map(hashOf);
    const commands: Promise<unknown>[] = [];
    let batch: (string | Buffer)[] = [];
    let batchBytes = 0;
    const used = arrays.map((array, at) => {
      let upload = this.uploads.get(hashes[at]);
      if (!upload) {
        upload = { bytes: array.byteLength, users: 0 };
        batch.push(this.keyPrefix + hashes[at], serialize(array));
        this.bytes += upload.bytes;
        batchBytes += upload.bytes;
      }
      if (batch.length > 0 && (batchBytes >= COMMAND_BYTES || at === arrays.length - 1)) {
        commands.push(this.redis.mset(batch));
        [batch, batchBytes] = [[], 0];
      }
      upload.users++;
      return touch(this.uploads, hashes[at], upload);
    });
    const release = (): void => {
      for (const upload of used) upload.users--;
      this.evict();
    };
    return { data: { skeleton: skeleton.toString('base64'), hashes }, sent: Promise.all(commands), release };
  }

  private evict(): void {
    const keys: string[] = [];
    for (const [hash, { bytes, users }] of this.uploads) {
      if (this.bytes <= CACHE_BYTES) break;
      if (users > 0) continue;
      this.uploads.delete(hash);
      this.bytes -= bytes;
      keys.push(this.keyPrefix + hash);
    }
    // If this fails, so does the run, whose keys then all go.
    if (keys.length > 0) this.redis.unlink(keys).catch(() => undefined);
  }
}

/** A worker's side: fetches each distinct array once. */
export class InputDownloads {
  private readonly arrays = new Map<string, TypedArray>();
  private bytes = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly redis: Redis,
    private readonly keyPrefix: string,
  ) {}

  /** Tasks take turns, so that two which share an array do not both fetch it. */
  unpack(data: JobData): Promise<unknown> {
    const input = this.turn.then(() => this.assemble(data));
    this.turn = input.catch(() => undefined);
    return input;
  }

  private async assemble({ skeleton, hashes }: JobData): Promise<unknown> {
    const missing = [...new Set(hashes)].filter((hash) => !this.arrays.has(hash));
    const fetched =
      missing.length > 0 ? await this.redis.mgetBuffer(missing.map((hash) => this.keyPrefix + hash)) : [];
    fetched.forEach((stored, at) => {
      if (!stored) throw new Error('its input is no longer in Redis');
      const array = deserialize(stored) as TypedArray;
      this.arrays.set(missing[at], array);
      this.bytes += array.byteLength;
    });
    const arrays = hashes.map((hash) => touch(this.arrays, hash, this.arrays.get(hash)!));
    for (const [hash, { byteLength }] of this.arrays) {
      if (this.bytes <= CACHE_BYTES) break;
      this.arrays.delete(hash);
      this.bytes -= byteLength;
    }
    return mapArrays(deserialize(Buffer.from(skeleton, 'base64')), ([index]) => arrays[index]);
  }
}
