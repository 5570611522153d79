import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasPeers, runPeer } from '@rangecast/testing';
import { describe, expect, test } from 'vitest';
import { exchangeWith } from '../exchange.fixture.ts';
import { importData, listData } from '../manage/index.ts';
import { candlesBetween, csvOf, keepRows, rowsOf, saved, STEP } from '../market.fixture.ts';
import { viewRows, viewSpan } from '../series.ts';

const candles = candlesBetween('2024-01-25', '2024-02-05');
const NOW = '2024-01-31T06:00:01';
const newest = (count, now) => viewRows(viewSpan(candles, 0, now - STEP), -count);

describe('topping up', () => {
  test('each new candle costs one request, and seldom a rewrite of its month', async () => {
    const { binance, clock, home, load } = await exchangeWith(candles, NOW);
    await load({ count: 600 });
    const versions = new Set();
    for (let step = 0; step < 300; step++) {
      clock.now += STEP;
      expect((await load({ count: 600 })).candles.close.join()).toBe(newest(600, clock.now).close.join());
      versions.add(statSync(join(home, 'data/BTCUSDT/5m/2024-01.arrow')).size);
    }
    const requests = binance.requests.length;
    await load({ count: 600 });
    expect([binance.requests.length, binance.klineRequests(), binance.served.length, versions.size]).toEqual([
      requests,
      301,
      900,
      2,
    ]);
    expect(readdirSync(join(home, 'data/BTCUSDT/5m'))).toEqual([
      '2024-01.arrow',
      '2024-02.arrow',
      'recent.arrow',
    ]);
  });

  test('callers at the same time fetch each candle once', async () => {
    const { binance, clock, load } = await exchangeWith(candles, NOW);
    const counts = [1500, 200, 900, 1500];
    const results = await Promise.all(counts.map((count) => load({ count })));
    expect(results.map((result) => result.candles)).toEqual(counts.map((count) => newest(count, clock.now)));
    expect(binance.served).toHaveLength(1500);
  });

  test('a candle that is published late is not taken for a gap', async () => {
    const { binance, clock, load } = await exchangeWith(candles, NOW);
    await load({ count: 10 });
    clock.now += STEP;
    binance.fail({ body: [] }, { after: 1, times: 1 });
    await load({ count: 10 });
    expect((await load({ count: 10 })).candles).toEqual(newest(10, clock.now));
  });

  test('offline, it gives what is stored and says so', async () => {
    const { clock, load } = await exchangeWith(candles, NOW);
    const online = await load({ count: 600 });
    clock.now += 1000 * STEP;
    const endpoints = { binance_url: 'http://127.0.0.1:1' };
    expect(await load({ count: 600, endpoints })).toMatchObject({
      candles: online.candles,
      notes: [expect.stringContaining('offline')],
    });
    expect((await load({ count: 9, interval: '1h', endpoints })).candles.time).toHaveLength(9);
  });

  test('a damaged file is named, and fetched again once deleted', async () => {
    const { clock, home, load } = await exchangeWith(candles, NOW);
    await load({ count: 600 });
    const path = join(home, 'data/BTCUSDT/5m/2024-01.arrow');
    writeFileSync(path, readFileSync(path).subarray(0, 9000));
    await expect(load({ count: 600 })).rejects.toThrow('data/BTCUSDT/5m/2024-01.arrow is damaged');
    rmSync(path);
    expect((await load({ count: 600 })).candles).toEqual(newest(600, clock.now));
  });

  test('a newer format is refused', async () => {
    const { home, load } = await exchangeWith(candles, NOW);
    saved('{"format_version":2}', 'data/BTCUSDT/_store.json', home);
    await expect(load({ count: 5 })).rejects.toThrow(/format version 2.*Upgrade/);
  });
});

describe('importing', () => {
  const setUp = async () => {
    const exchange = await exchangeWith(candles, '2024-02-05');
    const put = (series, options = {}, request = {}) =>
      importData(
        exchange.request({ file: [saved(typeof series === 'string' ? series : csvOf(series))], ...request }),
        { replace: false, ...options },
      );
    return { ...exchange, put };
  };

  test('parts add up, and are served without Binance', async () => {
    const { binance, home, load, put } = await setUp();
    expect(await put(viewRows(candles, 1000))).toMatchObject({ added: 2168 });
    expect(await put(viewRows(candles, 0, 1200))).toMatchObject({ added: 1000, replaced: 0 });
    expect(await load()).toMatchObject({ candles, source: { kind: 'store' } });
    expect(
      (await load({ from: '2024-02-01T00:00:00Z', to: '2024-02-02T00:00:00Z', before: 12 })).candles.time,
    ).toHaveLength(300);
    expect(await listData(home)).toMatchObject([
      { symbol: 'BTCUSDT', market: 'file', interval: '5m', rows: 3168 },
    ]);
    expect(binance.requests).toEqual([]);
  });

  test('different values stop the whole import, unless --replace', async () => {
    const { load, put } = await setUp();
    await put(viewRows(candles, 2500));
    const changed = { ...candles, volume: candles.volume.with(3000, 1) };
    await expect(put(changed)).rejects.toThrow(/different values at 1 of.*2024-02-04T10:00.*--replace/);
    expect((await load()).candles).toEqual(viewRows(candles, 2500));
    expect(await put(changed, { replace: true })).toMatchObject({ added: 2500, replaced: 1 });
    expect((await load()).candles).toEqual(changed);
  });

  test('candles that fall between stored ones contradict them too', async () => {
    const { load, put } = await setUp();
    await put(viewRows(candles, 0, 100));
    const shifted = viewRows({ ...candles, time: candles.time.map((time) => time + 60_000) }, 0, 100);
    await expect(put(shifted)).rejects.toThrow('different values at 99 of');
    await put(shifted, { replace: true });
    expect(viewRows((await load()).candles, 1)).toEqual(shifted);
  });

  test('markets are never mixed', async () => {
    const { load, put } = await setUp();
    await load({ count: 5 });
    await expect(put(candles)).rejects.toThrow(/"binance-spot", and this is of "file"/);
    const header =
      'open_time,open,high,low,close,volume,close_time,quote_volume,count,taker_buy_volume,taker_buy_quote_volume,ignore';
    const futures = [header, ...rowsOf(candles).map((row) => `${row},0,0,0,0,0,0`)].join('\n');
    await expect(put(futures, { market: 'binance-spot' })).rejects.toThrow('binance-futures');
    await put(candles, {}, { symbol: 'X' });
    await expect(put(futures, {}, { symbol: 'X' })).rejects.toThrow(
      /"file", and this is of "binance-futures"/,
    );
    await expect(put({ ...candles, volume: null }, {}, { symbol: 'X' })).rejects.toThrow(
      'have volume, unlike these',
    );
    await expect(put(candles, {}, { symbol: 'DEMO' })).rejects.toThrow('simulated');
  });

  test('a file declared as spot is topped up with only what it lacks', async () => {
    const { binance, load, put } = await setUp();
    await put(
      keepRows(candles, (_, row) => row < 3000 && row !== 1234),
      { market: 'binance-spot' },
    );
    expect((await load({ count: 3168 })).candles).toEqual(candles);
    expect(binance.served).toHaveLength(169);
  });

  test.skipIf(!hasPeers)('pandas opens the files', async () => {
    const { home, put } = await setUp();
    await put(candles);
    expect(runPeer('market_files.py', { read: join(home, 'data/BTCUSDT/5m') })).toEqual({
      time_type: 'datetime64[ms, UTC]',
      rows: rowsOf(candles),
    });
  });
});
