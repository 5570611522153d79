import { resolve } from 'node:path';
import { type Environment, readEnvironment } from '@rangecast/runs/environment';
import type { Command } from 'commander';

/** What every command learns from the global options and the environment. */
export interface Session extends Environment {
  home: string;
  json: boolean;
}

export function sessionOf(command: Command): Session {
  const { home, json = false } = command.optsWithGlobals<{ home?: string; json?: boolean }>();
  const environment = readEnvironment(process.env);
  return { ...environment, home: resolve(home ?? environment.home ?? '.'), json };
}

/** Aborts at the first Ctrl-C or SIGTERM, so that work can stop cleanly. A second one ends the process. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

/** Turns a numeric argument into a number and leaves any other text for the option's schema to judge. */
export function numeric(text: string): number | string {
  return text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text);
}
