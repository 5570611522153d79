import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseOptions } from '@rangecast/errors';
import { symbolSchema } from '@rangecast/notation';
import * as z from 'zod';
import { namesIn } from './files/stored.ts';

export const FORMAT_VERSION = 1;
export const LIVE_FILE = 'metadata.json';
export const LOG_FILE = 'log.json';

/** A slot names a folder under a symbol: a horizon, or a classifier. */
export const slotSchema = z.string().regex(/^[a-z\d][\w-]{0,63}$/i, 'expected a name such as scalping');
export const versionSchema = z
  .string()
  .overwrite((text) => text.replace(/^v/, ''))
  .regex(/^\d{1,9}\.\d{1,9}\.\d{1,9}$/, 'expected a version such as 1.0.3');

const addressSchema = z.object({
  symbol: symbolSchema,
  horizon: slotSchema.optional(),
  version: versionSchema.optional(),
});

/** Every path is built here, from checked names, so that none leaves the home folder. */
export function folderOf(home: string, symbol: string, slot?: string): string {
  const address = parseOptions(addressSchema, { symbol, horizon: slot });
  return join(home, 'trained_models', address.symbol, address.horizon ?? '');
}

export function metadataFile(version: string): string {
  return `metadata_v${parseOptions(addressSchema.pick({ version: true }), { version }).version}.json`;
}

export function patchOf(version: string): number {
  return Number(version.split('.')[2]);
}

/** The version in the name of an artifact or of a version's metadata. */
export function versionInName(file: string): string | undefined {
  return /_v(\d+\.\d+\.\d+)\.\w+$/.exec(file)?.[1];
}

/** The versions that were saved whole, oldest first. */
export function versionsIn(folder: string): string[] {
  return namesIn(folder)
    .flatMap((file) => (file.startsWith('metadata_v') ? (versionInName(file) ?? []) : []))
    .sort((a, b) => patchOf(a) - patchOf(b));
}

/** The slots of a symbol that hold a version, live or not. */
export function listSlots(home: string, symbol: string): string[] {
  const folder = folderOf(home, symbol);
  const holdsModels = (slot: string): boolean =>
    namesIn(join(folder, slot)).some((file) => /^metadata.*\.json$/.test(file));
  return namesIn(folder)
    .filter((slot) => slotSchema.safeParse(slot).success && holdsModels(slot))
    .sort();
}

export function listSymbols(home: string): string[] {
  return namesIn(join(home, 'trained_models'))
    .filter((name) => symbolSchema.safeParse(name).data === name && listSlots(home, name).length > 0)
    .sort();
}

/**
 * Gives a function whose text changes whenever any process makes another version live in one of `slots`.
 * A call costs one `stat` a slot, so a server can afford it on every request.
 */
export function liveStamp(home: string, symbol: string, slots: string[]): () => string {
  const files = slots.map((slot) => join(folderOf(home, symbol, slot), LIVE_FILE));
  return () =>
    files
      .map((file) => {
        const stats = statSync(file, { throwIfNoEntry: false });
        return stats ? `${stats.ino}:${stats.ctimeMs}:${stats.size}` : '';
      })
      .join();
}
