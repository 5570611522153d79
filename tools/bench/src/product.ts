import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from '@rangecast/library';
import { cliFile, removeScratchFolders, repositoryRoot, scratchFolder } from '@rangecast/testing';
import type { Suite } from './suite.ts';

/** The built package, as users import it. */
export const library = (await import(
  pathToFileURL(join(repositoryRoot, 'dist/index.js')).href
)) as typeof Library;

/** Gives `rows` a warm pool on an empty home folder, and clears up after them. */
export async function* withRangecast(
  rows: (rangecast: Library.Rangecast, home: string) => ReturnType<Suite>,
): ReturnType<Suite> {
  const home = scratchFolder();
  const rangecast = await library.openRangecast({ home });
  try {
    yield* rows(rangecast, home);
  } finally {
    await rangecast.close();
    removeScratchFolders();
  }
}

type TrainRequest = Parameters<Library.Rangecast['train']>[0];

/** Trains `repeats` times, and gives the last result with the best time of each stage. */
export async function bestTraining(
  rangecast: Library.Rangecast,
  request: TrainRequest,
  repeats: number,
): Promise<Library.SymbolTraining> {
  const trainings: Library.SymbolTraining[] = [];
  while (trainings.length < repeats) {
    const [result] = await rangecast.train(request);
    if ('error' in result) throw new Error(result.error.message);
    trainings.push(result);
  }
  const best = trainings[repeats - 1];
  for (const stage of Object.keys(best.timings_ms) as (keyof typeof best.timings_ms)[])
    best.timings_ms[stage] = Math.min(...trainings.map(({ timings_ms }) => timings_ms[stage]));
  return best;
}

/** Runs the command in a new process. Node's own `flags` come before it. */
export function runCommand(args: string[], flags: string[] = []): string {
  return execFileSync(process.execPath, [...flags, cliFile, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
}

export const count = (value: number): string => value.toLocaleString('en-US');
