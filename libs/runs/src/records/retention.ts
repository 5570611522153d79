import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isLocked, namesIn } from '@rangecast/registry/files';
import { locksFolder, runIds, type RunKind, runsFolder } from './record.ts';

/** Keeps the newest `keep` runs of a kind and all that are running. Drafts and claims left by a crash go too. */
export function pruneRuns(home: string, kind: RunKind, keep: number): void {
  const expired = new Set(runIds(home, kind).slice(keep));
  for (const folder of [runsFolder(home), locksFolder(home)])
    for (const file of namesIn(folder)) {
      const id = file.replace(/^\./, '').split(/[.@]/)[0];
      const isUnwanted = expired.has(id) || (id.includes(`-${kind}-`) && !file.endsWith('.json'));
      if (isUnwanted && !isLocked(locksFolder(home), id)) rmSync(join(folder, file), { force: true });
    }
}
