import { randomBytes, randomUUID } from 'node:crypto';
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RangecastError } from '@rangecast/errors';

const OWNER_ONLY = 0o600;

/** Linking a finished draft means that servers that start together agree, and that a crash leaves no empty file. */
function generate(file: string): void {
  const draft = `${file}.${randomUUID()}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, { mode: OWNER_ONLY, flush: true });
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The administrator's token: the one given, or else the home folder's, which the first start generates. */
export function resolveToken(home: string, given?: string): { token: string; file?: string } {
  const file = given === undefined ? join(home, 'runs', 'api_token') : undefined;
  if (file && !existsSync(file)) generate(file);
  if (file) chmodSync(file, OWNER_ONLY);
  const token = (given ?? readFileSync(file!, 'utf8')).trim();
  if (/^[!-~]+$/.test(token)) return { token, file };
  throw new RangecastError(
    'invalid_input',
    `The token in ${file ?? 'RANGECAST_API_TOKEN'} must be printable ASCII without spaces. Correct it, or remove it to have one generated.`,
  );
}
