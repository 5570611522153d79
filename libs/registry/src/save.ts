import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { editSlot } from './commit.ts';
import { namesIn, syncFolder } from './files/stored.ts';
import { folderOf, FORMAT_VERSION, metadataFile, patchOf, versionInName } from './layout.ts';
import type { SlotState } from './log.ts';
import { sha256, type StoredMetadata } from './metadata.ts';
import { applyRetention } from './retention.ts';

export interface NewArtifact {
  role: string;
  /** The file is `<name>_v<version>.<extension>`. */
  name: string;
  extension: string;
  bytes: Uint8Array;
}

export interface NewVersion<Fields> {
  symbol: string;
  slot: string;
  metadata: Fields;
  artifacts: NewArtifact[];
  /** Why the model missed its acceptance thresholds. It is then saved, but does not go live. */
  rejection?: string;
  /** False stages the version as a candidate. */
  promote: boolean;
  /** Why it was trained, for the log. */
  reason: string;
  /** How many of the newest versions stay, besides the live one and its predecessor. */
  keep: number;
  /** Runs when the files are on disk under draft names. If it throws, nothing is saved. */
  beforeCommit?: () => void | Promise<void>;
}

export interface SavedVersion<Fields> {
  metadata: StoredMetadata<Fields>;
  live: boolean;
  /** `live`, or why the version is not. */
  outcome: 'live' | 'rejected' | 'staged' | 'pinned';
}

const EVENT_OF = { live: 'trained', rejected: 'rejected', staged: 'staged', pinned: 'held' } as const;

/** The log remembers numbers whose files are gone, and the files those that a crash kept from the log. */
function nextVersion(folder: string, { entries, live }: SlotState): string {
  const used = [live, ...entries.map(({ version }) => version), ...namesIn(folder).map(versionInName)];
  return `1.0.${Math.max(-1, ...used.map((version) => (version ? patchOf(version) : -1))) + 1}`;
}

async function makeFolder(folder: string): Promise<void> {
  const firstMade = mkdirSync(folder, { recursive: true });
  if (!firstMade) return;
  const parents = [dirname(folder), dirname(dirname(folder)), dirname(dirname(dirname(folder)))];
  await Promise.all(parents.map(syncFolder));
}

/** Saves the next version of a slot, and makes it live unless it is rejected, staged or meets a pin. */
export async function saveVersion<Fields extends object>(
  home: string,
  {
    symbol,
    slot,
    metadata: fields,
    artifacts,
    rejection,
    promote,
    reason,
    keep,
    beforeCommit,
  }: NewVersion<Fields>,
): Promise<SavedVersion<Fields>> {
  const folder = folderOf(home, symbol, slot);
  await makeFolder(folder);
  return editSlot(folder, async (state, commit) => {
    const version = nextVersion(folder, state);
    const fileOf = ({ name, extension }: NewArtifact): string => `${name}_v${version}.${extension}`;
    const header = { format_version: FORMAT_VERSION, model_version: version };
    const metadata: StoredMetadata<Fields> = {
      ...header, // Puts these two first in the file.
      ...fields,
      ...header,
      ...(rejection ? { status: 'rejected', rejection } : { status: 'accepted' }),
      artifacts: artifacts.map((item) => ({
        role: item.role,
        file: fileOf(item),
        sha256: sha256(item.bytes),
      })),
    };
    const outcome = rejection ? 'rejected' : !promote ? 'staged' : state.pinned ? 'pinned' : 'live';
    const live = outcome === 'live';
    const text = `${JSON.stringify(metadata, null, 2)}\n`;
    const after = await commit({
      entry: {
        event: EVENT_OF[outcome],
        version,
        reason: rejection ? `${reason}: ${rejection}` : reason,
        live: live ? version : state.live,
        pinned: state.pinned,
      },
      newFiles: [
        ...artifacts.map((item): [string, Uint8Array] => [fileOf(item), item.bytes]),
        [metadataFile(version), text],
      ],
      liveText: live ? text : undefined,
      beforeCommit,
    });
    await applyRetention(folder, after, keep);
    return { metadata, live, outcome };
  });
}
