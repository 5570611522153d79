import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseOptions, RangecastError } from '@rangecast/errors';
import { forecastConfigSchema } from '@rangecast/forecast/options';
import { ifPresent } from '@rangecast/registry/files';
import * as z from 'zod';
import { schedulerConfigSchema } from './scheduler.ts';

export const CONFIG_FILE = 'rangecast.config.json';

/** Timers cannot wait much over three weeks. */
const minutes = z.number().positive().max(20_160);

const runsConfigSchema = z.strictObject({
  training_timeout_minutes: minutes.default(30),
  /** For a backtest, a tuning or a study. */
  analysis_timeout_minutes: minutes.default(1440),
  /** Records kept of each kind. */
  keep: z.int().min(1).default(100),
});

const configSchema = forecastConfigSchema.extend({
  runs: runsConfigSchema.prefault({}),
  scheduler: schedulerConfigSchema.prefault({}),
  /** The API checks its own section. */
  api: z.record(z.string(), z.unknown()).default({}),
});

export type Config = z.output<typeof configSchema>;

/** The home folder's config file, or the defaults where there is none. An unknown key is an error. */
export function loadConfig(home: string): Config {
  const bytes = ifPresent(() => readFileSync(join(home, CONFIG_FILE)));
  // Unlike toString, a TextDecoder drops the byte order mark that some editors write.
  const text = new TextDecoder().decode(bytes).trimEnd() || '{}';
  let settings: unknown;
  try {
    settings = JSON.parse(text);
  } catch (error) {
    const cause = (error as Error).message
      .replace(
        /in JSON at position (\d+).*/,
        (_, at) => `on line ${text.slice(0, Number(at)).split('\n').length}`,
      )
      .replace(/\s+/g, ' ');
    throw new RangecastError(
      'invalid_input',
      `${CONFIG_FILE} is not valid JSON: ${cause}. Correct it or remove it.`,
    );
  }
  return parseOptions(configSchema, settings, CONFIG_FILE);
}
