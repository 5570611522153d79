import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { RangecastError } from '@rangecast/errors';
import { editSlot } from './commit.ts';
import { folderOf, metadataFile, versionsIn } from './layout.ts';
import { type LogEntry, predecessors, type SlotState } from './log.ts';
import { readArtifactIn, readMetadataIn } from './metadata.ts';

export interface LiveChange {
  symbol: string;
  slot: string;
  previous: string | null;
  live: string | null;
  pinned: boolean;
}

export interface ChangeOptions {
  version?: string;
  /** Allows a rejected version. */
  force?: boolean;
  /** For the log. */
  reason?: string;
}

function trainedFolder(home: string, symbol: string, slot: string): string {
  const folder = folderOf(home, symbol, slot);
  if (versionsIn(folder).length > 0) return folder;
  throw new RangecastError(
    'not_trained',
    `${symbol} has no ${slot} model. Run \`rangecast train ${symbol}\`.`,
  );
}

async function makeLive(
  [home, symbol, slot]: [home: string, symbol: string, slot: string],
  event: Extract<LogEntry['event'], 'promoted' | 'rolled_back'>,
  { version: wanted, force, reason = 'manual' }: ChangeOptions,
  defaultVersion: (state: SlotState, saved: string[]) => string,
): Promise<LiveChange> {
  const folder = trainedFolder(home, symbol, slot);
  return editSlot(folder, async (state, commit) => {
    const saved = versionsIn(folder);
    const metadata = readMetadataIn(folder, wanted ?? defaultVersion(state, saved));
    if (!metadata)
      throw new RangecastError(
        'not_found',
        `${symbol} ${slot} has no version ${wanted}. It has ${saved.join(', ')}.`,
      );
    const { model_version: version, rejection, artifacts } = metadata;
    const wasLive = state.entries.some(({ live }) => live === version);
    if (rejection && !force && !wasLive)
      throw new RangecastError(
        'conflict',
        `${symbol} ${slot} ${version} was rejected (${rejection}). Promote it with force to use it anyway.`,
      );
    await Promise.all(artifacts.map((artifact) => readArtifactIn(folder, artifact)));
    // A pin belongs to its version, so promoting another one ends it.
    const pinned = event === 'rolled_back' || (state.pinned && version === state.live);
    await commit({
      entry: {
        event,
        version,
        reason: rejection && force ? `${reason} (forced)` : reason,
        live: version,
        pinned,
      },
      liveText: await readFile(join(folder, metadataFile(version))),
    });
    return { symbol, slot, previous: state.live, live: version, pinned };
  });
}

/** Makes a version live, by default the newest, after checking its files. */
export function promote(
  home: string,
  symbol: string,
  slot: string,
  options: ChangeOptions = {},
): Promise<LiveChange> {
  return makeLive([home, symbol, slot], 'promoted', options, (_, saved) => saved[saved.length - 1]);
}

/** Returns to a version, by default the one that the live one replaced, and pins it against later trainings. */
export function rollback(
  home: string,
  symbol: string,
  slot: string,
  options: ChangeOptions = {},
): Promise<LiveChange> {
  return makeLive([home, symbol, slot], 'rolled_back', options, (state, saved) => {
    const target = predecessors(state).find((version) => saved.includes(version));
    if (target) return target;
    throw new RangecastError(
      'conflict',
      `${symbol} ${slot} has no earlier live version to return to. It has ${saved.join(', ')}.`,
    );
  });
}

/** Lets the next accepted training go live again. The live version stays until then. */
export async function unpin(
  home: string,
  symbol: string,
  slot: string,
  { reason = 'manual' }: Pick<ChangeOptions, 'reason'> = {},
): Promise<LiveChange> {
  return editSlot(trainedFolder(home, symbol, slot), async ({ live, pinned }, commit) => {
    if (live && pinned)
      await commit({ entry: { event: 'unpinned', version: live, reason, live, pinned: false } });
    return { symbol, slot, previous: live, live, pinned: false };
  });
}
