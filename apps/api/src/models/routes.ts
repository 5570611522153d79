import { RangecastError } from '@rangecast/errors';
import type { RangeFields } from '@rangecast/forecast';
import {
  describeSlot,
  listSlots,
  listSymbols,
  promote,
  readArtifact,
  readLog,
  readMetadata,
  rollback,
  slotSchema,
  type StoredMetadata,
  unpin,
  versionSchema,
} from '@rangecast/registry';
import type { ClassifierMetadata } from '@rangecast/study';
import { Hono } from 'hono';
import * as z from 'zod';
import { type AppEnv, getting, posting, symbolParam } from '../http/operation.ts';
import type { RouteGroup } from '../services.ts';
import { liveChangeSchema, metadataSchema, slotsSchema, symbolsSchema } from './replies.ts';

type ModelFields = RangeFields | ClassifierMetadata;

const slotParams = symbolParam.extend({ slot: slotSchema.describe('A horizon, or a classifier') });
const versionParams = slotParams.extend({
  version: z
    .union([z.literal('live'), versionSchema], 'expected a version such as 1.0.3, or live')
    .describe('Such as 1.0.3, or live'),
});

const reading = { tag: 'Models', access: 'read' } as const;
const symbols = getting({
  ...reading,
  summary: 'List the symbols that have models',
  replies: { 200: symbolsSchema },
});
const slots = getting({
  ...reading,
  summary: "List a symbol's versions and its promotion log",
  params: symbolParam,
  replies: { 200: slotsSchema },
});
const metadata = getting({
  ...reading,
  summary: "Read a version's metadata",
  params: versionParams,
  replies: { 200: metadataSchema },
});
const download = getting({
  ...reading,
  summary: 'Download a model file, once it matches its checksum',
  params: versionParams.extend({
    role: z
      .string()
      .describe('high or low for XGBoost JSON, high_onnx or low_onnx, or any file name in `artifacts`'),
  }),
  replies: { 200: 'application/octet-stream' },
});

const changing = {
  tag: 'Models',
  access: 'admin',
  params: slotParams,
  replies: { 200: liveChangeSchema },
} as const;
const reasoned = z.object({ reason: z.string().min(1).max(200).default('api').describe('For the log') });
const versioned = reasoned.extend({
  version: versionSchema.optional(),
  force: z.boolean().optional().describe('Allow a rejected version'),
});
const promoting = posting({
  ...changing,
  summary: 'Make a version live, by default the newest',
  options: versioned,
});
const rollingBack = posting({
  ...changing,
  summary: 'Return to a version, by default the one before the live one, and pin it',
  options: versioned,
});
const unpinning = posting({
  ...changing,
  summary: 'Let the next accepted training go live',
  options: reasoned,
});

function findVersion(
  home: string,
  { symbol, slot, version }: z.output<typeof versionParams>,
): StoredMetadata<ModelFields> {
  const found = readMetadata<ModelFields>(home, symbol, slot, version === 'live' ? undefined : version);
  if (found) return found;
  throw new RangecastError(
    'not_found',
    `${symbol} ${slot} has no ${version} version. See /api/models/${symbol}.`,
  );
}

export const modelRoutes = (({ home }) =>
  new Hono<AppEnv>()
    .get('/models', symbols, (c) =>
      c.json({ symbols: listSymbols(home).map((symbol) => ({ symbol, slots: listSlots(home, symbol) })) }),
    )
    .get('/models/:symbol', slots, (c) => {
      const { symbol } = c.req.valid('param');
      const names = listSlots(home, symbol);
      if (names.length === 0)
        throw new RangecastError(
          'not_trained',
          `${symbol} has no models. Train it: POST /api/train/${symbol}.`,
        );
      return c.json({
        symbol,
        slots: names.map((slot) => ({
          ...describeSlot<ModelFields>(home, symbol, slot),
          log: readLog(home, symbol, slot),
        })),
      });
    })
    .get('/models/:symbol/:slot/:version', metadata, (c) => c.json(findVersion(home, c.req.valid('param'))))
    .get('/models/:symbol/:slot/:version/:role', download, async (c) => {
      const { symbol, slot, role } = c.req.valid('param');
      const { artifacts } = findVersion(home, c.req.valid('param'));
      const artifact = artifacts.find((one) => one.role === role || one.file === role);
      if (!artifact) {
        const roles = artifacts.map((one) => one.role).join(', ');
        throw new RangecastError('not_found', `This version has no such file. It has ${roles}.`);
      }
      return c.body(new Uint8Array(await readArtifact(home, symbol, slot, artifact)), 200, {
        'Content-Type': artifact.file.endsWith('.json') ? 'application/json' : 'application/octet-stream',
        'Content-Disposition': `attachment; filename="${artifact.file}"`,
      });
    })
    .post('/models/:symbol/:slot/promote', promoting, async (c) => {
      const { symbol, slot } = c.req.valid('param');
      return c.json(await promote(home, symbol, slot, c.req.valid('json')));
    })
    .post('/models/:symbol/:slot/rollback', rollingBack, async (c) => {
      const { symbol, slot } = c.req.valid('param');
      return c.json(await rollback(home, symbol, slot, c.req.valid('json')));
    })
    .post('/models/:symbol/:slot/unpin', unpinning, async (c) => {
      const { symbol, slot } = c.req.valid('param');
      return c.json(await unpin(home, symbol, slot, c.req.valid('json')));
    })) satisfies RouteGroup;
