import { RangecastError } from '@rangecast/errors';
import type { Classifier } from './model.ts';
import type { Pca } from './pca.ts';
import type { Scaler } from './scaler.ts';

/** A classifier with the steps before it. PCA supplies as many components as the model has features. */
export interface Pipeline {
  scaler?: Scaler;
  pca?: Pca;
  model: Classifier;
}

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

export function decode<Fitted extends Storable = Storable>(bytes: Uint8Array): Fitted {
  const file = JSON.parse(new TextDecoder().decode(bytes), unpackArray) as {
    format_version: number;
    fitted: Fitted;
  };
  if (file.format_version > FORMAT_VERSION)
    throw new RangecastError(
      'unsupported_model',
      `The classifier has format version ${file.format_version}, and this rangecast reads up to ${FORMAT_VERSION}. Upgrade rangecast.`,
    );
  return file.fitted;
}
