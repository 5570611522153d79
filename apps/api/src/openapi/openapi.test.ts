import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@rangecast/testing';
import { expect, test } from 'vitest';
import { startService } from '../service.fixture.ts';

test('the document carries the configured limits, and the reference and the manual list all of its routes', async () => {
  const { get } = await startService({ config: { api: { max_samples: 7000 } } });
  const { body, text } = await get('/api/openapi.json');
  const { schema } = body.paths['/api/train/{symbol}'].post.requestBody.content['application/json'];
  expect(schema.properties.samples).toMatchObject({ type: 'integer', minimum: 100, maximum: 7000 });
  for (const [, name] of text.matchAll(/#\/components\/schemas\/(\w+)/g))
    expect(body.components.schemas).toHaveProperty(name);

  const page = (await get('/api/docs')).text;
  const manual = readFileSync(join(repositoryRoot, 'docs/api.md'), 'utf8');
  expect(page).not.toMatch(/<script|(src|href)="[^#]/);
  for (const [path, methods] of Object.entries(body.paths))
    for (const method of Object.keys(methods))
      for (const where of [page, manual]) expect(where).toContain(`${method.toUpperCase()} ${path}`);
  expect(await get('/api/nothing')).toMatchObject({ status: 404, body: { error: { code: 'not_found' } } });
});
