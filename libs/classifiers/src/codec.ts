import { RangecastError } from '@rangecast/errors';
import type { Classifier } from './model.ts';
import type { Pca } from './pca.ts';
import type { Pipeline } from './pipeline.ts';
import type { Scaler } from './scaler.ts';
import { storedSchema } from './stored.ts';

export type Storable = Scaler | Pca | Classifier | Pipeline;

const FORMAT = 'rangecast-classifier';
const FORMAT_VERSION = 1;
const ARRAY_TYPES = { Float32Array, Float64Array, Int32Array, Uint32Array, Uint8Array };

function packArray(_key: string, value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return value;
  const base64 = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
  return { array: value.constructor.name, base64 };
}

function unpackArray(
  _key: string,
  value: { array: keyof typeof ARRAY_TYPES; base64?: string } | null,
): unknown {
  if (typeof value?.base64 !== 'string') return value;
  return new ARRAY_TYPES[value.array](new Uint8Array(Buffer.from(value.base64, 'base64')).buffer);
}

/** Versioned JSON, in which typed arrays are little-endian base64. */
export function encode(fitted: Storable): Uint8Array {
  return new TextEncoder().encode(
    JSON.stringify({ format: FORMAT, format_version: FORMAT_VERSION, fitted }, packArray),
  );
}

function refuseDamaged(cause?: unknown): never {
  throw new RangecastError(
    'damaged_model',
    'The bytes are not a whole classifier as `encode` writes it. Restore the file, or fit the model again.',
    { cause },
  );
}

function parseFile(bytes: Uint8Array): { format?: string; format_version: number; fitted: unknown } | null {
  try {
    return JSON.parse(new TextDecoder().decode(bytes), unpackArray) as ReturnType<typeof parseFile>;
  } catch (cause) {
    refuseDamaged(cause);
  }
}

/** Reads what `encode` wrote. `Fitted` is the caller's word for which kind of thing that was. */
export function decode<Fitted extends Storable = Storable>(bytes: Uint8Array): Fitted {
  const file = parseFile(bytes);
  if (file?.format !== FORMAT) refuseDamaged();
  if (file.format_version !== FORMAT_VERSION)
    throw new RangecastError(
      'unsupported_model',
      `The classifier has format version ${file.format_version}, and this rangecast reads version ${FORMAT_VERSION}. Upgrade rangecast.`,
    );
  const { error } = storedSchema.safeParse(file.fitted);
  if (error) refuseDamaged(error);
  return file.fitted as Fitted;
}
