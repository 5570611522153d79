import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { RangecastError } from '@rangecast/errors';
import { readStored } from './files/stored.ts';
import { folderOf, FORMAT_VERSION, LIVE_FILE, metadataFile, versionInName, versionSchema } from './layout.ts';

export interface StoredArtifact {
  role: string;
  file: string;
  sha256: string;
}

/** What the registry adds to the fields that a trainer saves. */
export interface RegistryFields {
  format_version: number;
  model_version: string;
  status: 'accepted' | 'rejected';
  rejection?: string;
  artifacts: StoredArtifact[];
}

export type StoredMetadata<Fields = Record<string, unknown>> = Fields & RegistryFields;

const REPAIR = 'Train again, or use `rangecast models rollback`.';

export function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

function isWhole({ model_version, artifacts }: RegistryFields): boolean {
  return (
    versionSchema.safeParse(model_version).success &&
    artifacts.every(({ file }) => /^[\w.-]+$/.test(file) && versionInName(file) === model_version)
  );
}

export function readMetadataIn<Fields = Record<string, unknown>>(
  folder: string,
  version?: string,
): StoredMetadata<Fields> | undefined {
  const file = join(folder, version === undefined ? LIVE_FILE : metadataFile(version));
  const metadata = readStored<StoredMetadata<Fields>>(file, FORMAT_VERSION, {
    code: 'damaged_model',
    advice: REPAIR,
    isWhole,
  });
  if (!metadata || version !== undefined) return metadata;
  const original = readMetadataIn(folder, metadata.model_version);
  if (original && !isDeepStrictEqual(original, metadata)) {
    const originalFile = metadataFile(metadata.model_version);
    throw new RangecastError(
      'damaged_model',
      `${file} is damaged: it differs from ${originalFile}. ${REPAIR}`,
    );
  }
  return metadata;
}

/** The metadata of a version, by default the live one, or undefined if there is none. */
export function readMetadata<Fields = Record<string, unknown>>(
  home: string,
  symbol: string,
  slot: string,
  version?: string,
): StoredMetadata<Fields> | undefined {
  return readMetadataIn<Fields>(folderOf(home, symbol, slot), version);
}

export async function readArtifactIn(folder: string, artifact: StoredArtifact): Promise<Buffer> {
  const file = join(folder, artifact.file);
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT'
      ? new RangecastError('damaged_model', `${file} is missing. ${REPAIR}`)
      : error;
  });
  if (sha256(bytes) !== artifact.sha256)
    throw new RangecastError('damaged_model', `${file} is damaged: its checksum does not match. ${REPAIR}`);
  return bytes;
}

/** The bytes of one of `metadata.artifacts`, once they match their checksum. */
export async function readArtifact(
  home: string,
  symbol: string,
  slot: string,
  artifact: StoredArtifact,
): Promise<Buffer> {
  return readArtifactIn(folderOf(home, symbol, slot), artifact);
}
