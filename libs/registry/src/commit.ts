import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asRangecastError, RangecastError } from '@rangecast/errors';
import { acquireLock } from './files/lock.ts';
import { syncFolder } from './files/stored.ts';
import { LIVE_FILE, LOG_FILE } from './layout.ts';
import { type LogEntry, logText, readState, type SlotState } from './log.ts';

export interface Change {
  entry: Omit<LogEntry, 'at' | 'previous'>;
  /** Files that did not exist before, by name. They appear in this order. */
  newFiles?: [name: string, contents: string | Uint8Array][];
  /** The new contents of metadata.json, if the live version changes. */
  liveText?: string | Uint8Array;
  beforeCommit?: () => void | Promise<void>;
}

/** Applies a change whole or not at all, and gives the state after it. */
type Commit = (change: Change) => Promise<SlotState>;

const LOCK_WAIT_MS = 20_000;

async function commit(
  folder: string,
  state: SlotState,
  { entry, newFiles = [], liveText, beforeCommit }: Change,
  assertHeld: () => void,
): Promise<SlotState> {
  const entries = [...state.entries, { at: new Date().toISOString(), ...entry, previous: state.live }];
  const earlyFiles = [...newFiles, [LOG_FILE, logText(entries)] as const];
  const files = liveText === undefined ? earlyFiles : [...earlyFiles, [LIVE_FILE, liveText] as const];
  const draftOf = (name: string): string => join(folder, `${name}.${process.pid}.tmp`);
  const publish = (name: string): Promise<void> => rename(draftOf(name), join(folder, name));

  // Whatever needs disk space happens before the first rename, so a full disk changes nothing.
  const writes = files.map(([name, contents]) => writeFile(draftOf(name), contents, { flush: true }));
  try {
    await Promise.all(writes);
    await beforeCommit?.();
    assertHeld();
    for (const [name] of earlyFiles) await publish(name);
    if (liveText !== undefined) {
      await syncFolder(folder);
      assertHeld();
      await publish(LIVE_FILE);
    }
  } catch (error) {
    await Promise.allSettled(writes);
    await Promise.allSettled(files.map(([name]) => rm(draftOf(name))));
    throw error;
  }
  await syncFolder(folder);
  return { live: entry.live, pinned: entry.pinned, entries };
}

/** Runs `edit` while no other process can change the slot. Readers take no lock. */
export async function editSlot<Result>(
  folder: string,
  edit: (state: SlotState, commit: Commit) => Promise<Result>,
): Promise<Result> {
  try {
    const lock = await acquireLock(folder, 'edit', LOCK_WAIT_MS);
    if (!lock)
      throw new RangecastError('conflict', `Another process is still changing ${folder}. Try again.`);
    try {
      const state = readState(folder);
      return await edit(state, (change) => commit(folder, state, change, () => lock.assertHeld()));
    } finally {
      lock.release();
    }
  } catch (error) {
    throw asRangecastError(error);
  }
}
