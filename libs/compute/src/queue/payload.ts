import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import type { Redis } from 'ioredis';
import { mapArrays, type TypedArray } from '../arrays.ts';

// V8's format is the one that threads use, so NaN, -0 and undefined arrive as they do in a pool.

export interface JobData {
  /** The input, with each array replaced by a one-element array that indexes `arrays`. */
  skeleton: string;
  /** A content hash, or the array itself where that is about as short. */
  arrays: ({ hash: string } | { inline: string })[];
}

const INLINE_BYTES = 256;
/** How much of the arrays that no task needs just now is kept, in Redis and in each worker. */
const CACHE_BYTES = 256 << 20;

/** Each array gets a buffer of its own, as it has after a trip between threads. */
export function decode<Value>(bytes: Buffer): Value {
  return mapArrays(deserialize(bytes), (array) => Uint8Array.prototype.slice.call(array)) as Value;
}

const hashes = new WeakMap<TypedArray, string>();

function hashOf(array: TypedArray): string {
  let hash = hashes.get(array);
  if (!hash) {
    hash = createHash('sha256').update(`${array.constructor.name}:`).update(array).digest('base64url');
    hashes.set(array, hash);
  }
  return hash;
}

/** The coordinator's side: puts each distinct array in Redis once, however many tasks read it. */
export class InputUploads {
  /** Least recently used first. */
  private readonly uploads = new Map<string, { bytes: number; users: number; sent: Promise<unknown> }>();
  private bytes = 0;

  constructor(
    private readonly redis: Redis,
    private readonly keyPrefix: string,
  ) {}

  /** `release` says that the task has ended. */
  pack(input: unknown): { data: JobData; sent: Promise<unknown>; release: () => void } {
    const arrays: TypedArray[] = [];
    const skeleton = serialize(mapArrays(input, (array) => Uint32Array.of(arrays.push(array) - 1)));
    const used = arrays.filter((array) => array.byteLength > INLINE_BYTES).map((array) => this.use(array));
    return {
      data: {
        skeleton: skeleton.toString('base64'),
        arrays: arrays.map((array) =>
          array.byteLength > INLINE_BYTES
            ? { hash: hashOf(array) }
            : { inline: serialize(array).toString('base64') },
        ),
      },
      sent: Promise.all(used.map(({ sent }) => sent)),
      release: () => {
        for (const upload of used) upload.users--;
        this.evict();
      },
    };
  }

  private use(array: TypedArray): { users: number; sent: Promise<unknown> } {
    const hash = hashOf(array);
    let upload = this.uploads.get(hash);
    if (!upload) {
      upload = {
        bytes: array.byteLength,
        users: 0,
        sent: this.redis.set(this.keyPrefix + hash, serialize(array)),
      };
      this.bytes += upload.bytes;
    }
    this.uploads.delete(hash);
    this.uploads.set(hash, upload);
    upload.users++;
    return upload;
  }

  private evict(): void {
    for (const [hash, { bytes, users }] of this.uploads) {
      if (this.bytes <= CACHE_BYTES) return;
      if (users > 0) continue;
      this.uploads.delete(hash);
      this.bytes -= bytes;
      // If this fails, so does the run, whose keys then all go.
      this.redis.unlink(this.keyPrefix + hash).catch(() => undefined);
    }
  }
}

/** A worker's side: fetches each distinct array once. */
export class InputDownloads {
  /** Least recently used first. */
  private readonly downloads = new Map<string, { bytes: number; array: Promise<TypedArray> }>();
  private bytes = 0;

  constructor(
    private readonly redis: Redis,
    private readonly keyPrefix: string,
  ) {}

  async unpack({ skeleton, arrays: references }: JobData): Promise<unknown> {
    const arrays = await Promise.all(
      references.map(async (reference) =>
        'hash' in reference ? this.fetch(reference.hash) : decode(Buffer.from(reference.inline, 'base64')),
      ),
    );
    for (const [hash, { bytes }] of this.downloads) {
      if (this.bytes <= CACHE_BYTES) break;
      if (bytes > 0) this.downloads.delete(hash);
      this.bytes -= bytes;
    }
    return mapArrays(deserialize(Buffer.from(skeleton, 'base64')), ([index]) => arrays[index]);
  }

  private fetch(hash: string): Promise<TypedArray> {
    const download = this.downloads.get(hash) ?? { bytes: 0, array: this.download(hash) };
    this.downloads.delete(hash);
    this.downloads.set(hash, download);
    return download.array;
  }

  private async download(hash: string): Promise<TypedArray> {
    const stored = await this.redis.getBuffer(this.keyPrefix + hash).catch(() => null);
    if (!stored) {
      this.downloads.delete(hash);
      throw new Error('its input could not be read from Redis');
    }
    this.bytes += this.downloads.get(hash)!.bytes = stored.length;
    return decode<TypedArray>(stored);
  }
}
