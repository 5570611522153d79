import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { type ErrorCode, RangecastError } from '@rangecast/errors';

/** Gives undefined where the file or folder does not exist. */
export function ifPresent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}

/** Reads a JSON file that carries a `format_version`, or gives undefined if there is no such file. */
export function readStored<Stored>(
  file: string,
  formatVersion: number,
  ifDamaged: { code: ErrorCode; advice: string; isWhole?: (stored: Stored) => boolean },
): Stored | undefined {
  const text = ifPresent(() => readFileSync(file, 'utf8'));
  if (text === undefined) return undefined;
  let found: unknown;
  try {
    const stored = JSON.parse(text) as Stored & { format_version: unknown };
    found = stored.format_version;
    if (found === formatVersion && (ifDamaged.isWhole?.(stored) ?? true)) return stored;
  } catch {
    // Reported as damage below.
  }
  if (typeof found === 'number' && found > formatVersion)
    throw new RangecastError(
      'unsupported_model',
      `${file} has format version ${found}, and this rangecast reads up to ${formatVersion}. Upgrade rangecast.`,
    );
  throw new RangecastError(ifDamaged.code, `${file} is damaged. ${ifDamaged.advice}`);
}

/** Readers see the old contents or the new, even after a crash or on a full disk. */
export async function replaceFile(file: string, contents: string | Uint8Array, flush = true): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, contents, { flush });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Makes a folder's new names survive a power cut. Windows has no such call. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}
