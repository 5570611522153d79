import type { PlainError } from '@rangecast/errors';
import { mapArrays, type TypedArray } from './arrays.ts';

/** Slots of the shared array through which a pool and its running task signal to each other. */
export const CANCELLED = 0;
export const PROGRESS = 1;
export const PROGRESS_SCALE = 10_000;
export const POLL_MS = 40;

export interface TaskRequest {
  name: string;
  input: unknown;
  control: Int32Array;
  refuseLocal: boolean;
}

export type TaskReply = { output: unknown } | { error: PlainError };

/** Shared memory puts no pressure on the garbage collector and so lingers; small arrays are better copied. */
const SHARED_FROM_BYTES = 2 << 20;

const sharedCopies = new WeakMap<TypedArray, TypedArray>();

function postable(array: TypedArray): TypedArray {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  if (array.byteLength < SHARED_FROM_BYTES) {
    // Posting a view would copy the whole buffer behind it.
    return array.byteLength === array.buffer.byteLength ? array : Uint8Array.prototype.slice.call(array);
  }
  let shared = sharedCopies.get(array);
  if (!shared) {
    const type = Buffer.isBuffer(array) ? Uint8Array : array.constructor;
    shared = new (type as new (buffer: SharedArrayBuffer) => TypedArray)(
      new SharedArrayBuffer(array.byteLength),
    );
    shared.set(array);
    sharedCopies.set(array, shared);
  }
  return shared;
}

/** Moves each large array to shared memory once, however many tasks read it. */
export function forPosting(value: unknown): unknown {
  return mapArrays(value, postable);
}
