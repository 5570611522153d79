import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { asRangecastError, parseOptions, RangecastError } from './index.ts';

test('an error keeps its code and details through a structured clone', () => {
  const sent = new RangecastError('stale_data', 'Too old.', { details: { age_s: 900 } });
  const received = RangecastError.fromJSON(structuredClone(sent.toJSON()));
  expect(received).toMatchObject({ code: 'stale_data', message: 'Too old.', details: { age_s: 900 } });
});

test('foreign errors get a code', async () => {
  const codeOf = (work) =>
    Promise.resolve()
      .then(work)
      .catch((error) => asRangecastError(error).code);
  expect(await codeOf(() => AbortSignal.abort().throwIfAborted())).toBe('cancelled');
  expect(await codeOf(() => readFileSync(import.meta.dirname))).toBe('storage_failed');
  expect(await codeOf(() => JSON.parse('{'))).toBe('internal');
});

test('a bad option is named with its value, its source and the rule', () => {
  const schema = z.object({ split: z.object({ test: z.number().max(0.5, 'expected at most 0.5') }) });
  expect(() => parseOptions(schema, { split: { test: 2 } }, 'config.json')).toThrow(
    'Invalid split.test 2 in config.json: expected at most 0.5',
  );
});
