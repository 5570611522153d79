import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RangecastError } from '@rangecast/errors';
import type { Span } from '../calendar.ts';
import { writeAtomically } from '../write/atomic.ts';

export const FORMAT_VERSION = 1;

/** Dataset readers pass over names that begin with an underscore. */
const MANIFEST_FILE = '_store.json';

export interface SeriesRecord {
  /** The times that the market's server has answered for, whether or not it had rows for them. */
  fetched: Span[];
  /** The times that each file holds, so that a deleted file can be fetched again. */
  files: Record<string, Span>;
}

export interface Manifest {
  format_version: number;
  market: string;
  /** By interval, such as 5m, or under ticks. */
  series: Record<string, SeriesRecord | undefined>;
}

export const symbolFolder = (home: string, symbol: string): string => join(home, 'data', symbol);

export function checkFormatVersion(version: number, name: string): void {
  if (version > FORMAT_VERSION)
    throw new RangecastError(
      'storage_failed',
      `${name} has format version ${version}, and this rangecast reads up to ${FORMAT_VERSION}. Upgrade rangecast.`,
    );
}

function parse(text: string): Partial<Manifest> | undefined {
  try {
    return JSON.parse(text) as Partial<Manifest>;
  } catch {
    return undefined;
  }
}

export function readManifest(home: string, symbol: string): Manifest | undefined {
  const path = join(symbolFolder(home, symbol), MANIFEST_FILE);
  if (!existsSync(path)) return undefined;
  const name = `data/${symbol}/${MANIFEST_FILE}`;
  const { format_version, market, series } = parse(readFileSync(path, 'utf8')) ?? {};
  checkFormatVersion(format_version ?? 0, name);
  const isSound =
    series && Object.values(series).every((record) => Array.isArray(record?.fetched) && record.files);
  if (format_version && typeof market === 'string' && isSound) return { format_version, market, series };
  throw new RangecastError(
    'storage_failed',
    `${name} is damaged. Move data/${symbol} elsewhere, then download the symbol again or import the moved files.`,
  );
}

export function writeManifest(home: string, symbol: string, manifest: Manifest): Promise<void> {
  return writeAtomically(join(symbolFolder(home, symbol), MANIFEST_FILE), [
    Buffer.from(`${JSON.stringify(manifest)}\n`),
  ]);
}
