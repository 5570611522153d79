import { sourceOptionsSchema } from '@rangecast/market-data/options';
import { symbolSchema } from '@rangecast/notation';
import * as z from 'zod';

const degradationSchema = z.strictObject({
  enabled: z.boolean().default(true),
  check_minutes: z.number().min(1).max(10_080).default(60),
  /** Only this many of the latest outcomes are scored, so that a long good spell cannot hide a bad one. */
  window: z.int().min(1).max(100_000).default(2016),
  min_outcomes: z.int().min(1).default(288),
  /** By default, the symbol's acceptance thresholds. */
  max_mae: z.number().positive().optional(),
  /** A model is clearly worse than the ATR baseline when its MAE is over this multiple of the baseline's. */
  max_baseline_ratio: z.number().min(1).default(1.1),
  cooldown_hours: z.number().min(0).default(24),
});

const sourceSchema = sourceOptionsSchema
  .omit({ from: true, to: true, interval: true })
  .extend({ file: z.array(z.string().min(1)).min(1) })
  .strict();

function isNamedZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const schedulerConfigSchema = z.strictObject({
  /** False stops `serve` from running the scheduler. */
  enabled: z.boolean().default(true),
  cron: z.string().default('0 2 * * 0'),
  timezone: z.string().refine(isNamedZone, 'expected a zone such as UTC or Europe/Madrid').default('UTC'),
  /** By default, every symbol that has a model. */
  symbols: z.array(symbolSchema).optional(),
  /** Files that the scheduler may read for a symbol, from the home folder. */
  sources: z.record(symbolSchema, sourceSchema).default({}),
  degradation: degradationSchema
    .refine(({ window, min_outcomes }) => min_outcomes <= window, 'min_outcomes must not exceed window')
    .prefault({}),
});

export type SchedulerConfig = z.output<typeof schedulerConfigSchema>;
