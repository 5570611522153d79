import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { RangecastError } from '@rangecast/errors';

/** A holder refreshes its lock, so one this old was left by a process that died. */
const STALE_MS = 10_000;
const POLL_MS = 25;

/** Runs `work` as the only writer of a symbol. It must call `checkHeld` before each write. Readers take no lock. */
export async function withSymbolLock<Result>(
  home: string,
  symbol: string,
  signal: AbortSignal | undefined,
  work: (checkHeld: () => void) => Promise<Result>,
): Promise<Result> {
  const { default: lockfile } = await import('proper-lockfile');
  await mkdir(join(home, 'data'), { recursive: true });
  let isLost = false;
  const options = { realpath: false, stale: STALE_MS, onCompromised: () => void (isLost = true) };
  let release: (() => Promise<void>) | undefined;
  while (!release) {
    release = await lockfile
      .lock(join(home, 'data', `.${symbol}`), options)
      .catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ELOCKED') throw error;
        return delay(POLL_MS, undefined, { signal });
      });
  }
  try {
    return await work(() => {
      if (isLost)
        throw new RangecastError(
          'conflict',
          `Another process took over data/${symbol}. Run the command again.`,
        );
    });
  } finally {
    if (!isLost) await release();
  }
}
