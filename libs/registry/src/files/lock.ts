import { createHash, randomUUID } from 'node:crypto';
import { readlinkSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RangecastError } from '@rangecast/errors';
import { ifPresent, namesIn } from './stored.ts';

// A contender creates an empty claim, `.<name>@<machine>@<pid>@<random>`, and holds the lock if it then
// sees no other live claim. Of two contenders, the later always sees the earlier. No claim's name is used
// twice, so clearing a dead one can never remove its successor's, as it can with a single lock file.

export interface Lock {
  /** Renews the claim, or throws if another process took this one for dead. */
  assertHeld(): void;
  release(): void;
}

const HEARTBEAT_MS = 1000;
const STALE_MS = 6000;

/** Process ids mean the same only on one host and, on Linux, in one container. */
const machine = createHash('sha256')
  .update(hostname() + (ifPresent(() => readlinkSync('/proc/self/ns/pid')) ?? ''))
  .digest('hex')
  .slice(0, 12);

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

function isLive(folder: string, claim: string): boolean {
  const [, claimMachine, pid] = claim.split('@');
  if (claimMachine === machine && hasEnded(Number(pid))) return false;
  const stats = statSync(join(folder, claim), { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < STALE_MS;
}

function claimsOn(folder: string, name: string): string[] {
  return namesIn(folder).filter((entry) => entry.startsWith(`.${name}@`));
}

export function isLocked(folder: string, name: string): boolean {
  return claimsOn(folder, name).some((claim) => isLive(folder, claim));
}

function hold(file: string): Lock {
  const renew = (): boolean => {
    try {
      utimesSync(file, new Date(), new Date());
      return true;
    } catch {
      return false;
    }
  };
  const heartbeat = setInterval(renew, HEARTBEAT_MS).unref();
  return {
    assertHeld() {
      if (renew()) return;
      const cause = 'This process lost its lock, which happens when it is suspended for several seconds';
      throw new RangecastError('conflict', `${cause}, so it stopped before saving. Try again.`);
    },
    release() {
      clearInterval(heartbeat);
      rmSync(file, { force: true });
    },
  };
}

function tryLock(folder: string, name: string): Lock | undefined {
  const own = `.${name}@${machine}@${process.pid}@${randomUUID()}`;
  writeFileSync(join(folder, own), '');
  for (const claim of claimsOn(folder, name)) {
    if (claim === own) continue;
    const isTaken = isLive(folder, claim);
    rmSync(join(folder, isTaken ? own : claim), { force: true });
    if (isTaken) return undefined;
  }
  return hold(join(folder, own));
}

/**
 * Takes a lock that holds across processes, or gives undefined if it is still taken after `waitMs`.
 * A dead holder's lock is free at once on this machine, and within seconds from another.
 */
export async function acquireLock(folder: string, name: string, waitMs = 0): Promise<Lock | undefined> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    const lock = tryLock(folder, name);
    if (lock) return lock;
    // Contenders that saw each other have both withdrawn, so a free lock deserves another try.
    if (performance.now() >= deadline && isLocked(folder, name)) return undefined;
    await sleep(1 + Math.random() * 10);
  }
}
