import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliFile, scratchFolder } from '@rangecast/testing';
import { onTestFinished, vi } from 'vitest';

export function homeWith(config) {
  const home = scratchFolder();
  writeFileSync(join(home, 'rangecast.config.json'), JSON.stringify(config));
  return home;
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

/** Starts a command in an empty folder and leaves it running until the test ends. */
export function startCli(args, env = {}) {
  const child = spawn(process.execPath, [cliFile, ...args, '--threads', '1'], {
    cwd: scratchFolder(),
    env: { ...process.env, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const exited = once(child, 'close').then(([status]) => ({ status, output }));
  const stop = (signal) => (child.kill(signal), exited);
  onTestFinished(() => stop('SIGKILL'));
  return { exited, stop, printed: (pattern) => until(() => pattern.test(output)) };
}
