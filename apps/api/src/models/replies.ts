import { recipeSchema } from '@rangecast/forecast/options';
import type { LiveChange, LogEntry } from '@rangecast/registry';
import * as z from 'zod';
import { timeSchema } from '../openapi/scores.ts';

const version = z.string().nullable();

export const metadataSchema = z
  .looseObject({
    model_version: z.string(),
    kind: z.string(),
    status: z.enum(['accepted', 'rejected']),
    trained_at: timeSchema,
    recipe: recipeSchema.optional(),
    artifacts: z.array(z.object({ role: z.string(), file: z.string(), sha256: z.string() })),
  })
  .meta({ id: 'Metadata', description: "A version's metadata file, which holds more than is listed here" });

const logEntrySchema = z
  .object({
    at: timeSchema,
    event: z.enum(['trained', 'promoted', 'rolled_back', 'rejected', 'staged', 'held', 'unpinned']),
    version: z.string(),
    reason: z.string(),
    previous: version,
    live: version,
    pinned: z.boolean(),
  })
  .meta({ id: 'LogEntry' }) satisfies z.ZodType<LogEntry>;

export const symbolsSchema = z.object({
  symbols: z.array(
    z.object({ symbol: z.string(), slots: z.array(z.string()).describe('Horizons and classifiers') }),
  ),
});

export const slotsSchema = z.object({
  symbol: z.string(),
  slots: z.array(
    z.object({
      symbol: z.string(),
      slot: z.string(),
      live: version,
      pinned: z.boolean(),
      predecessor: version.describe('Where a rollback would go'),
      versions: z.array(
        z.object({
          version: z.string(),
          state: z.enum(['live', 'retired', 'staged', 'rejected', 'damaged']),
          metadata: metadataSchema.optional(),
          problem: z.string().optional(),
        }),
      ),
      log: z.array(logEntrySchema).describe('What was live when, and why, oldest first'),
    }),
  ),
});

export const liveChangeSchema = z
  .object({ symbol: z.string(), slot: z.string(), previous: version, live: version, pinned: z.boolean() })
  .meta({ id: 'LiveChange' }) satisfies z.ZodType<LiveChange>;
