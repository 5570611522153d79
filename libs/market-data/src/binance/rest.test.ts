import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exchangeWith } from '../exchange.fixture.ts';
import { at, candlesBetween, keepRows, STEP } from '../market.fixture.ts';
import { viewRows, viewSpan } from '../series.ts';

const candles = candlesBetween('2024-01-20', '2024-02-10');
const NOW = '2024-02-05T12:02:00';
const closed = viewSpan(candles, 0, at('2024-02-05T12:00:00'));

test('it pages, and leaves out the running candle', async () => {
  const { binance, load } = await exchangeWith(candles, NOW);
  expect(await load({ count: 2500 })).toMatchObject({
    candles: viewRows(closed, -2500),
    source: { kind: 'binance', simulated: false },
    notes: [],
  });
  expect(binance.klineRequests()).toBe(3);
});

test("a clock that runs fast never stores the server's running candle", async () => {
  const { load, clock } = await exchangeWith(candles, NOW);
  expect((await load({ count: 50, now: clock.now + 2 * STEP })).candles).toEqual(viewRows(closed, -50));
  clock.now += 2 * STEP;
  expect((await load({ count: 50 })).candles).toEqual(viewRows(viewSpan(candles, 0, clock.now - STEP), -50));
});

test('it reaches past outages and off-grid candles for the count, and stops at the listing', async () => {
  const broken = keepRows(closed, (_, row) => row < 1000 || row > 4000);
  broken.time.set(
    broken.time.slice(500, 700).map((time) => time - 14_789),
    500,
  );
  const { binance, load } = await exchangeWith(broken, NOW);
  expect((await load({ count: 1200 })).candles).toEqual(viewRows(broken, -1200));
  expect((await load({ count: 5000 })).candles).toEqual(broken);
  expect(binance.served).toHaveLength(broken.time.length);
  const requests = binance.requests.length;
  await load({ count: 9000 });
  expect(binance.requests).toHaveLength(requests);
});

test('a symbol that stopped trading long ago costs only the candles asked for', async () => {
  const { binance, load } = await exchangeWith(candles, '2026-01-01');
  expect((await load({ count: 600 })).candles).toEqual(viewRows(candles, -600));
  expect(binance.served).toHaveLength(600);
  expect((await load()).candles).toEqual(viewRows(candles, -600));
});

test('a symbol in another script is encoded', async () => {
  const { load } = await exchangeWith(candles, NOW, '币安人生USDT');
  expect((await load({ count: 5 })).candles).toEqual(viewRows(closed, -5));
});

test.each([
  [{ status: 429, headers: { 'Retry-After': '7' } }, [7000, 7000]],
  [{ status: 503 }, [250, 500]],
  ['drop', [250, 500]],
  ['hang', [250, 500]],
])('after %j it waits and tries again', async (failure, waits) => {
  const { binance, load, pauses } = await exchangeWith(candles, NOW);
  binance.fail(failure, { times: 2, after: 1 });
  expect((await load({ count: 5, timeoutMs: failure === 'hang' ? 400 : undefined })).candles).toEqual(
    viewRows(closed, -5),
  );
  expect(pauses.slice(0, 2)).toEqual(waits);
});

test("it pauses when the address has used most of the minute's weight", async () => {
  const { binance, load, pauses, clock } = await exchangeWith(candles, NOW);
  binance.fail(
    { headers: { 'X-MBX-USED-WEIGHT-1M': '5900' }, body: { serverTime: clock.now } },
    { times: 1 },
  );
  await load({ count: 5 });
  expect(pauses).toHaveLength(1);
});

test.each([
  [{ status: 451, body: { code: 0 } }, 'exchange_refused', /this location.*api\.binance\.us/],
  [{ status: 403, body: '<html>' }, 'exchange_refused', /firewall/],
  [{ status: 500 }, 'exchange_unreachable', /failing \(500\)/],
  [{ body: '<html>' }, 'exchange_refused', /unexpected reply/],
])('%j gets a plain message', async (failure, code, message) => {
  const { binance, load } = await exchangeWith(candles, NOW);
  binance.fail(failure);
  await expect(load({ count: 5 })).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('after a ban nothing is sent until it ends', async () => {
  const { binance, load, clock } = await exchangeWith(candles, '2024-01-21');
  binance.fail({ status: 418, headers: { 'Retry-After': '600' } }, { times: 1 });
  for (const _ of [1, 2]) await expect(load({ count: 5 }), `call ${_}`).rejects.toThrow(/banned.*Wait 600 s/);
  expect(binance.requests).toHaveLength(1);
  clock.now += 600_000;
  expect((await load({ count: 5 })).candles.time).toHaveLength(5);
});

test('an unknown symbol, or no network, is never simulated and stores nothing', async () => {
  const { load, home } = await exchangeWith(candles, NOW);
  await expect(load({ symbol: 'NOPE', count: 5 })).rejects.toMatchObject({ code: 'unknown_symbol' });
  await expect(load({ endpoints: { binance_url: 'http://127.0.0.1:1' }, count: 5 })).rejects.toThrow(
    /Cannot reach Binance.*Check the network/,
  );
  expect(readdirSync(join(home, 'data'))).toEqual([]);
});
