import type { Runner } from '@rangecast/runs';
import type { Command } from 'commander';
import { interruptSignal, sessionOf } from '../session.ts';
import { progressBar } from '../terminal.ts';

interface Watching {
  trigger: string;
  signal: AbortSignal;
  onProgress: (fraction: number, detail?: string) => void;
}

/** Runs long work with a progress bar, until it ends or the user interrupts it. */
export async function runWithProgress<Result>(
  command: Command,
  label: string,
  start: (runner: Runner, watching: Watching) => Promise<{ done: Promise<Result> }>,
): Promise<Result> {
  const { openRunner } = await import('@rangecast/runs');
  const runner = await openRunner({
    ...sessionOf(command),
    threads: command.opts<{ threads?: number }>().threads,
  });
  const bar = progressBar(label);
  try {
    const watching = { trigger: 'cli', signal: interruptSignal(), onProgress: bar.update };
    return await (
      await start(runner, watching)
    ).done;
  } finally {
    bar.clear();
    await runner.close();
  }
}

export function skippedLines(skipped: Record<string, string>): string[] {
  return Object.entries(skipped).map(([horizon, reason]) => `Skipped ${horizon}: ${reason}.`);
}
