import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { apiConfig } from '../config.ts';
import { startService, TOKEN } from '../service.fixture.ts';

/** fetch cannot set Host. The connection still goes to the test's own server. */
async function statusUnder(host, url, headers = {}) {
  const [response] = await once(
    request(`${url}/api/models`, { headers: { host, ...headers } }).end(),
    'response',
  );
  return response.resume().statusCode;
}

async function everyOperation(get) {
  const { paths } = (await get('/api/openapi.json')).body;
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => ({ method, path })),
  );
}

test('every route that changes state needs the token, which never reaches the log', async () => {
  const { get, post, logged } = await startService();
  const open = [];
  for (const { method, path } of await everyOperation(get))
    for (const token of method === 'post' ? [undefined, `${TOKEN}x`] : [])
      if ((await post(path.replace(/\{\w+\}/g, 'X'), {}, { token })).status !== 401) open.push(path);
  expect(new Set(open)).toEqual(new Set(['/api/predict/{symbol}', '/api/classify/{symbol}']));
  expect((await post(`/api/train/BTCUSDT?token=${TOKEN}`)).status).toBe(400);
  expect(logged.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ route: '/api/train/:symbol', status: 401 }),
  );
  expect(logged.join()).not.toContain(TOKEN);
});

test('with the defaults of any other address, reads need the token too, unless the config opens them', async () => {
  const { get, post } = await startService({ host: '0.0.0.0' });
  const open = [];
  for (const { method, path } of await everyOperation(get)) {
    const filled = path.replace(/\{\w+\}/g, 'X');
    const { status } = await (method === 'get' ? get(filled) : post(filled, {}, { token: undefined }));
    if (status !== 401) open.push(path);
  }
  expect(open).toEqual(['/api/health', '/api/ready']);
  expect((await get('/api/models', { token: TOKEN })).status).toBe(200);
  expect(apiConfig({ public_reads: true }, { host: '0.0.0.0' }).public_reads).toBe(true);
  expect(
    ['::1', 'localhost', '127.0.0.2', '::', '127.example'].map(
      (host) => apiConfig({}, { host }).public_reads,
    ),
  ).toEqual([true, true, true, false, false]);
});

test('a read without the token must name this machine or an allowed host', async () => {
  const { url } = await startService({ config: { api: { allowed_hosts: ['Forecasts.example'] } } });
  for (const host of ['localhost:8000', '127.0.0.1', '[::1]:8000', 'forecasts.example'])
    expect(await statusUnder(host, url)).toBe(200);
  for (const host of ['other.example', 'localhost.other.example', '127.0.0.1.other.example'])
    expect(await statusUnder(host, url)).toBe(403);
  expect(await statusUnder('other.example', url, { authorization: `Bearer ${TOKEN}` })).toBe(200);
});

test('the rate and the size of a body have limits', async () => {
  const { url, get, post, clock } = await startService({
    config: { api: { requests_per_minute: 3, max_body_bytes: 2000 } },
  });
  const large = JSON.stringify({ candles: 'x'.repeat(2000) });
  expect(await post('/api/predict/DEMO', large)).toMatchObject({
    status: 413,
    body: { error: { code: 'limit_exceeded' } },
  });
  const chunked = await fetch(`${url}/api/predict/DEMO`, {
    method: 'POST',
    body: new Blob([large]).stream(),
    duplex: 'half',
  });
  expect(chunked.status).toBe(413);
  expect((await get('/api/models')).status).toBe(200);
  const refused = await get('/api/models');
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '59']);
  expect((await get('/api/health')).status).toBe(200);
  clock.now += 59_000;
  expect((await get('/api/models')).status).toBe(200);
});

test('a mistake in the config names its key', () => {
  expect(() => apiConfig({ port: 'x' })).toThrow(/api\.port "x" in rangecast\.config\.json/);
  expect(() => apiConfig({ max_sample: 1 })).toThrow(/max_sample/);
});
