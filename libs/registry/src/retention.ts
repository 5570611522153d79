import { unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from './files/stored.ts';
import { versionInName, versionsIn } from './layout.ts';
import { predecessors, type SlotState } from './log.ts';

/**
 * Removes all but the newest `keep` versions, the live one and its predecessor, and whatever a crash left
 * half written. The caller holds the slot's lock. A file that cannot be removed waits for the next time.
 */
export async function applyRetention(folder: string, state: SlotState, keep: number): Promise<void> {
  const saved = versionsIn(folder);
  const lastLive = state.entries.findLast(({ previous, live }) => previous !== live)?.previous;
  const rollbackTarget = predecessors(state).find((version) => saved.includes(version));
  const kept = new Set([...saved.slice(-Math.max(keep, 1)), state.live, lastLive, rollbackTarget]);
  const unwanted = namesIn(folder).filter((file) => {
    const version = versionInName(file);
    return version ? !kept.has(version) : /\.\d+\.tmp$/.test(file);
  });
  // Metadata goes first, so that no listed version ever lacks its artifacts.
  for (const isMetadata of [true, false]) {
    const files = unwanted.filter((file) => file.startsWith('metadata_v') === isMetadata);
    const removals = await Promise.allSettled(files.map((file) => unlink(join(folder, file))));
    if (removals.some(({ status }) => status === 'rejected')) return;
  }
}
