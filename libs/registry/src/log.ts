import { join } from 'node:path';
import { RangecastError } from '@rangecast/errors';
import { readStored } from './files/stored.ts';
import { folderOf, FORMAT_VERSION, LOG_FILE } from './layout.ts';
import { readMetadataIn } from './metadata.ts';

export interface LogEntry {
  at: string;
  /** `trained`, `promoted` and `rolled_back` make `version` live. `held` is a training that met a pin. */
  event: 'trained' | 'promoted' | 'rolled_back' | 'rejected' | 'staged' | 'held' | 'unpinned';
  version: string;
  reason: string;
  /** What was live before and after the event, and whether it was then pinned. */
  previous: string | null;
  live: string | null;
  pinned: boolean;
}

export interface SlotState {
  live: string | null;
  pinned: boolean;
  /** Oldest first. */
  entries: LogEntry[];
}

/** Kept of each kind, so that a stream of rejections cannot push out the record of what was live. */
const MAX_ENTRIES = 500;

function changesLive({ previous, live }: LogEntry): boolean {
  return previous !== live;
}

/** An entry is written ahead of its commit, so one whose commit never happened is dropped here. */
export function readState(folder: string): SlotState {
  const { entries = [] } =
    readStored<{ entries: LogEntry[] }>(join(folder, LOG_FILE), FORMAT_VERSION, {
      code: 'damaged_model',
      advice: 'Delete it to start a new log; the models stay, and any pin is lost.',
      isWhole: (log) => log.entries.every(({ version }) => typeof version === 'string'),
    }) ?? {};
  const last = entries.at(-1);
  let live: string | null;
  try {
    live = readMetadataIn(folder)?.model_version ?? null;
    if (last && changesLive(last) && last.previous === live) entries.pop();
  } catch (error) {
    // Damaged metadata must not block the training or rollback that would replace it.
    if (!(error instanceof RangecastError && error.code === 'damaged_model')) throw error;
    live = last?.live ?? null;
  }
  return { live, pinned: live !== null && entries.at(-1)?.pinned === true, entries };
}

export function logText(entries: LogEntry[]): string {
  const kept = new Set([
    ...entries.filter(changesLive).slice(-MAX_ENTRIES),
    ...entries.filter((entry) => !changesLive(entry)).slice(-MAX_ENTRIES),
  ]);
  const lines = entries.filter((entry) => kept.has(entry)).map((entry) => JSON.stringify(entry));
  return `{"format_version":${FORMAT_VERSION},"entries":[\n${lines.join(',\n')}\n]}\n`;
}

/** What repeated rollbacks would return to, nearest first. A version that was rolled back is not among them. */
export function predecessors({ live, entries }: SlotState): string[] {
  const line: string[] = [];
  for (const { event, version, previous } of entries.filter(changesLive)) {
    if (event !== 'rolled_back') line.push(...(previous ? [previous] : []));
    else if (line.includes(version)) line.length = line.lastIndexOf(version);
  }
  return line.filter((version) => version !== live).reverse();
}

/** What was live when, and why, oldest first. */
export function readLog(home: string, symbol: string, slot: string): LogEntry[] {
  return readState(folderOf(home, symbol, slot)).entries;
}
