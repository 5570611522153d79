import { startDukascopy } from '@rangecast/testing/exchange';
import { describe, expect, onTestFinished, test } from 'vitest';
import { demoTicks } from '../demo/ticks.ts';
import { exchangeWith } from '../exchange.fixture.ts';
import { loadTicks } from '../index.ts';
import { at, candlesBetween, csvOf, keepRows, saved } from '../market.fixture.ts';
import { concatenate, viewSpan } from '../series.ts';
import { downloadData, importData } from './index.ts';

const offline = { binance_url: 'http://127.0.0.1:1', dukascopy_url: 'http://127.0.0.1:1' };

describe('candles', () => {
  // January's monthly file is not out yet, and its stamps are in microseconds.
  const candles = keepRows(
    candlesBetween('2024-11-28', '2025-01-07T07:00:00'),
    (_, row) => row < 2000 || row > 2100,
  );
  const [from, now] = ['2024-11-28T12:00:00Z', '2025-01-07T07:00:01'];
  const wanted = viewSpan(candles, Date.parse(from), Infinity);

  test('come from months, then days, then REST, and each only once', async () => {
    const { archive, binance, load, request } = await exchangeWith(candles, now);
    expect(await downloadData(request({ from }))).toMatchObject({
      added: wanted.time.length,
      market: 'binance-spot',
      notes: [],
    });
    const zips = archive.requests.flatMap(({ pathname }) => /5m-([\d-]+)\.zip$/.exec(pathname)?.[1] ?? []);
    expect(zips).toEqual([
      '2024-11-29',
      '2024-11-30',
      '2024-12',
      ...[1, 2, 3, 4, 5, 6].map((day) => `2025-01-0${day}`),
    ]);
    expect([...archive.served, ...binance.served].sort().join()).toBe(wanted.time.join());
    const requests = archive.requests.length + binance.requests.length;
    expect(await downloadData(request())).toMatchObject({ added: 0 });
    expect(archive.requests.length + binance.requests.length).toBe(requests);
    expect((await load({ from, endpoints: offline })).candles).toEqual(wanted);
  });

  test('a file that fails its checksum is not stored, and the download resumes from it', async () => {
    const { archive, load, request } = await exchangeWith(candles, now);
    archive.fail({ body: 'not the zip' }, { after: 5, times: 1 });
    await expect(downloadData(request({ from }))).rejects.toThrow(
      /2024-12.zip does not match its checksum.*576 new rows/,
    );
    expect((await load({ endpoints: offline })).candles).toEqual(
      viewSpan(candles, at('2024-11-29'), at('2024-12-01')),
    );
    expect(await downloadData(request({ from }))).toMatchObject({ added: wanted.time.length - 576 });
    expect(new Set(archive.served).size).toBe(archive.served.length);
  });

  test('REST stands in for an archive that is down', async () => {
    const { archive, request } = await exchangeWith(candles, now);
    archive.fail({ status: 503 });
    expect(await downloadData(request({ from }))).toMatchObject({
      added: wanted.time.length,
      notes: [expect.stringContaining('503')],
    });
  });

  test('they are not added to a symbol of another market', async () => {
    const { request } = await exchangeWith(candles, now);
    await importData(request({ file: [saved(csvOf(candles))] }), { replace: false });
    await expect(downloadData(request({ from }))).rejects.toThrow('never mixed');
  });
});

describe('ticks', () => {
  // A Thursday night and a Friday, with one silent hour.
  const all = concatenate([...demoTicks([at('2024-01-04T22:00:00'), at('2024-01-05T21:00:00')])]);
  const ticks = keepRows(all, (time, row) => row % 20 === 0 && new Date(time).getUTCHours() !== 3);
  const period = { symbol: 'EURUSD', ticks: true, from: '2024-01-04T22:00:00Z', to: '2024-01-06T02:00:00Z' };

  async function setUp() {
    const exchange = await exchangeWith(candlesBetween('2024-01-01', '2024-01-02'), '2024-02-01');
    const dukascopy = await startDukascopy({ 'EUR-USD': ticks });
    onTestFinished(() => dukascopy.close());
    const request = (options) =>
      exchange.request({ ...period, endpoints: { ...offline, dukascopy_url: dukascopy.url }, ...options });
    return { dukascopy, request, pauses: exchange.pauses };
  }

  test('are stored at a measured pace, and only a silent weekday hour is asked for again', async () => {
    const { dukascopy, request, pauses } = await setUp();
    expect(await downloadData(request())).toMatchObject({
      added: ticks.time.length,
      notes: [expect.stringContaining('1 weekday hour')],
    });
    expect(pauses.reduce((sum, ms) => sum + ms)).toBeGreaterThanOrEqual(28 * 100);
    await downloadData(request());
    expect(dukascopy.requests.slice(28).map(({ pathname }) => pathname)).toEqual([
      '/v1/ticks/EUR-USD/2024/1/5/3',
    ]);
    expect(await loadTicks(request({ endpoints: offline }))).toMatchObject({
      ticks,
      notes: [expect.stringContaining('offline')],
    });
  });

  test('a failure keeps the hours that had arrived', async () => {
    const { dukascopy, request } = await setUp();
    dukascopy.fail({ status: 403 }, { after: 10 });
    await expect(downloadData(request())).rejects.toThrow('403');
    expect((await loadTicks(request({ endpoints: offline }))).ticks).toEqual(
      viewSpan(ticks, 0, at('2024-01-05T08:00:00')),
    );
    dukascopy.recover();
    expect((await loadTicks(request())).ticks).toEqual(ticks);
  });

  test('an unknown instrument is named', async () =>
    expect(downloadData((await setUp()).request({ symbol: 'EURUSX' }))).rejects.toMatchObject({
      code: 'unknown_symbol',
    }));

  test('an import repeats harmlessly, and never replaces other quotes', async () => {
    const { request } = await setUp();
    const put = (series) => importData(request({ file: [saved(csvOf(series))] }), { replace: false });
    expect([(await put(ticks)).added, (await put(ticks)).added]).toEqual([ticks.time.length, 0]);
    await expect(put({ ...ticks, bid: ticks.bid.with(9, 1) })).rejects.toThrow('different values at 1 of');
    const shifted = { ...ticks, time: ticks.time.map((time) => time + 7) };
    await expect(put(shifted)).rejects.toThrow('Check --timezone');
    expect((await loadTicks(request())).ticks).toEqual(ticks);
  });
});
