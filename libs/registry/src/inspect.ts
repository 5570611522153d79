import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asRangecastError } from '@rangecast/errors';
import { namesIn } from './files/stored.ts';
import { folderOf, metadataFile, versionsIn } from './layout.ts';
import { predecessors, readState } from './log.ts';
import { readArtifactIn, readMetadataIn, type StoredMetadata } from './metadata.ts';

export interface VersionListing<Fields> {
  version: string;
  /** `retired` was live once; `staged` is accepted and never was. */
  state: 'live' | 'retired' | 'staged' | 'rejected' | 'damaged';
  /** Absent when the state is `damaged`; `problem` then says why. */
  metadata?: StoredMetadata<Fields>;
  problem?: string;
}

export interface SlotListing<Fields = Record<string, unknown>> {
  symbol: string;
  slot: string;
  live: string | null;
  pinned: boolean;
  /** Where a rollback would go. */
  predecessor: string | null;
  /** Newest first. */
  versions: VersionListing<Fields>[];
}

/** Reads a slot's metadata files, and none of its artifacts. */
export function describeSlot<Fields = Record<string, unknown>>(
  home: string,
  symbol: string,
  slot: string,
): SlotListing<Fields> {
  const folder = folderOf(home, symbol, slot);
  const slotState = readState(folder);
  const { live, pinned, entries } = slotState;
  const saved = versionsIn(folder);
  const versions = saved.toReversed().flatMap((version): VersionListing<Fields>[] => {
    try {
      const metadata = readMetadataIn<Fields>(folder, version);
      if (!metadata) return [];
      const wasLive = entries.some((entry) => entry.live === version);
      const state =
        version === live ? 'live' : wasLive ? 'retired' : metadata.rejection ? 'rejected' : 'staged';
      return [{ version, state, metadata }];
    } catch (error) {
      return [{ version, state: 'damaged', problem: asRangecastError(error).message }];
    }
  });
  const predecessor = predecessors(slotState).find((version) => saved.includes(version)) ?? null;
  return { symbol, slot, live, pinned, predecessor, versions };
}

/** Whether any slot has a live version whose metadata is readable and of this `kind`. It stops at the first. */
export function hasLiveModel(home: string, kind: string): boolean {
  const root = join(home, 'trained_models');
  const isLive = (folder: string): boolean => {
    try {
      return readMetadataIn(folder)?.kind === kind;
    } catch {
      return false;
    }
  };
  return namesIn(root).some((symbol) =>
    namesIn(join(root, symbol)).some((slot) => isLive(join(root, symbol, slot))),
  );
}

export interface Verification {
  symbol: string;
  slot: string;
  /** The versions whose files all match their checksums. */
  sound: string[];
  problems: string[];
}

/** Checks the log, the live metadata and every file of every version. It is safe beside a training. */
export async function verifySlot(home: string, symbol: string, slot: string): Promise<Verification> {
  const folder = folderOf(home, symbol, slot);
  const isSaved = (version: string): boolean => existsSync(join(folder, metadataFile(version)));
  const sound: string[] = [];
  const problems = new Set<string>();
  const note = (error: unknown): void => void problems.add(asRangecastError(error).message);
  try {
    const { entries } = readState(folder);
    const live = readMetadataIn(folder)?.model_version;
    const repair = 'Train again, or use `rangecast models promote`.';
    if (live && !isSaved(live)) problems.add(`${join(folder, metadataFile(live))} is missing. ${repair}`);
    if (!live && entries.at(-1)?.live) problems.add(`${join(folder, 'metadata.json')} is missing. ${repair}`);
  } catch (error) {
    note(error);
  }
  for (const version of versionsIn(folder)) {
    try {
      const artifacts = readMetadataIn(folder, version)?.artifacts;
      const reads = await Promise.allSettled(artifacts?.map((item) => readArtifactIn(folder, item)) ?? []);
      // Retention in another process may have removed the version meanwhile.
      if (!isSaved(version)) continue;
      const failures = reads.filter((read) => read.status === 'rejected');
      for (const { reason } of failures) note(reason);
      if (failures.length === 0) sound.push(version);
    } catch (error) {
      note(error);
    }
  }
  return { symbol, slot, sound, problems: [...problems] };
}
