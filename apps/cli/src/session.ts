import { resolve } from 'node:path';
import type { Command } from 'commander';

/** What every command learns from the global options and the environment. */
export interface Session {
  home: string;
  json: boolean;
  endpoints: { binance_url?: string; archive_url?: string; dukascopy_url?: string };
  redisUrl: string | undefined;
  apiToken: string | undefined;
}

export function sessionOf(command: Command): Session {
  const { home, json = false } = command.optsWithGlobals<{ home?: string; json?: boolean }>();
  const setting = (name: string): string | undefined => process.env[`RANGECAST_${name}`] || undefined;
  return {
    home: resolve(home ?? setting('HOME') ?? '.'),
    json,
    endpoints: {
      binance_url: setting('BINANCE_URL'),
      archive_url: setting('BINANCE_ARCHIVE_URL'),
      dukascopy_url: setting('DUKASCOPY_URL'),
    },
    redisUrl: setting('REDIS_URL'),
    apiToken: setting('API_TOKEN'),
  };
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
