import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '@rangecast/testing';
import { describe, expect, test, vi } from 'vitest';
import { CANDLE_MS, startService, WALK } from '../service.fixture.ts';
import { candlesSchema, historySchema } from './replies.ts';

const PREDICT = '/api/predict/BTCUSDT';
const iso = (ms) => new Date(ms).toISOString();
const rowClosingAt = (time) => WALK.time.indexOf(Date.parse(time) - CANDLE_MS);

async function trainedService(options) {
  const service = await startService(options);
  await service.train();
  const crowd = async (size, path = PREDICT) => {
    const replies = [];
    while (replies.length < size)
      replies.push(...(await Promise.all(Array.from({ length: 50 }, () => service.get(path)))));
    return replies;
  };
  return { ...service, crowd };
}

describe('predict', () => {
  test('a thousand callers cause one exchange request for a candle', async () => {
    const { crowd, clock, binance } = await trainedService();
    const before = binance.klineRequests();
    clock.now += CANDLE_MS;
    const replies = await crowd(1000);
    expect(new Set(replies.map(({ text }) => text)).size).toBe(1);
    expect(replies[0].body.as_of).toBe(iso(clock.now - 1000));
    expect(binance.klineRequests() - before).toBe(1);
  });

  test('a failing exchange is asked once for a crowd, and old candles are not passed off as current', async () => {
    const { crowd, get, clock, binance } = await trainedService();
    const { as_of } = (await get(PREDICT)).body;
    binance.fail({ status: 403 });
    const before = binance.requests.length;
    clock.now += 2 * CANDLE_MS - 1001;
    const late = await crowd(100);
    expect(late[0].body).toMatchObject({ as_of, notes: [expect.stringMatching(/offline/)] });
    expect(binance.requests.length - before).toBe(1);

    clock.now += 1;
    for (const reply of await crowd(100))
      expect(reply).toMatchObject({
        status: 503,
        body: { error: { code: 'stale_data', details: { as_of } } },
      });
    for (const path of ['/api/forecasts/BTCUSDT', '/api/candles/BTCUSDT?limit=5'])
      expect((await crowd(50, path))[0].status).toBe(200);
    expect(binance.requests.length - before).toBe(2);

    binance.recover();
    clock.now += 10_000;
    expect((await get(PREDICT)).body.as_of).toBe(iso(clock.now - 10_000));
  });

  test("follows another process's change at once, and agrees with the command and with posted candles", async () => {
    const { get, post, train, home, binance } = await trainedService();
    await train('BTCUSDT', { samples: 800 });
    expect((await get(PREDICT)).body.predictions.swing.model_version).toBe('1.0.1');
    expect((await runCli(['models', 'rollback', 'BTCUSDT', '--home', home])).status).toBe(0);
    const { as_of, predictions, candles_needed, close } = (await get(PREDICT)).body;
    expect(predictions.swing.model_version).toBe('1.0.0');

    const args = ['predict', 'BTCUSDT', '--at', as_of, '--model-version', '1.0.0', '--json', '--home', home];
    const { stdout } = await runCli(args, { RANGECAST_BINANCE_URL: binance.url });
    expect(JSON.parse(stdout).predictions).toEqual(predictions);
    expect((await get(`${PREDICT}?at=${as_of}&model_version=1.0.0`)).body.predictions).toEqual(predictions);

    const { candles } = candlesSchema.parse((await get(`/api/candles/BTCUSDT?limit=${candles_needed}`)).body);
    expect(candles.close.at(-1)).toBe(close);
    const rows = candles.time.map((_, row) =>
      Object.fromEntries(Object.keys(candles).map((name) => [name, candles[name][row]])),
    );
    for (const body of [{ candles }, rows])
      expect((await post(PREDICT, body, { token: undefined })).body.predictions).toEqual(predictions);
    expect(await post(PREDICT, rows.slice(-20))).toMatchObject({
      status: 400,
      body: { error: { details: { candles_needed } } },
    });
  });

  test('under load, the first forecast after a training has ended uses its models', async () => {
    const { get, train } = await trainedService();
    let isBusy = true;
    const load = (async () => {
      while (isBusy) expect((await get(PREDICT)).status).toBe(200);
    })();
    for (const version of ['1.0.1', '1.0.2', '1.0.3']) {
      await train();
      const { predictions } = (await get(PREDICT)).body;
      expect(Object.values(predictions).map(({ model_version }) => model_version)).toEqual(
        Array(4).fill(version),
      );
    }
    isBusy = false;
    await load;
  });

  test('answers for a level, with explanations, and for many symbols', async () => {
    const { get } = await trainedService();
    const plain = (await get(PREDICT)).body;
    const { scalping, position } = (await get(`${PREDICT}?explain&level=${plain.predictions.scalping.high}`))
      .body.predictions;
    expect(scalping.touch_probability).toBeCloseTo(0.5, 0.7);
    expect(position.touch_probability).toBeGreaterThan(scalping.touch_probability);
    const { bias, contributions } = scalping.explanation.high;
    expect(Object.values(contributions).reduce((sum, one) => sum + one, bias)).toBeCloseTo(
      scalping.max_ratio,
      6,
    );
    expect((await get(`${PREDICT}?explain=false`)).body).toEqual(plain);
    expect((await get(`${PREDICT}?level=-1`)).status).toBe(400);
    expect((await get('/api/predict?symbols=btcusdt,NOPE')).body).toMatchObject({
      forecasts: { BTCUSDT: plain },
      errors: { NOPE: { code: 'not_trained' } },
    });
  });
});

test('the stream pushes each candle once, frees its place, and ends when the server closes', async () => {
  const { url, get, clock, close } = await trainedService({ config: { api: { max_streams: 1 } } });
  const open = () => fetch(`${url}/api/stream?symbols=BTCUSDT,NOPE`);
  await (await open()).body.cancel();
  const response = await vi.waitUntil(() => open().then((reply) => reply.ok && reply));
  let text = '';
  const ended = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (part) => void (text += part) }));
  const sent = (event) =>
    [...text.matchAll(new RegExp(`event: ${event}\ndata: (.*)\n`, 'g'))].map(([, data]) => JSON.parse(data));
  await vi.waitUntil(() => sent('forecast').length === 1, 20_000);
  expect((await get('/api/stream?symbols=BTCUSDT')).status).toBe(429);
  clock.now += CANDLE_MS;
  await vi.waitUntil(() => sent('forecast').length === 2, 20_000);
  expect(sent('forecast')[1]).toEqual((await get(PREDICT)).body);
  await close();
  await ended;
  expect(sent('forecast').map(({ as_of }) => Date.parse(as_of))).toEqual([
    clock.now - 1000 - CANDLE_MS,
    clock.now - 1000,
  ]);
  expect(sent('unavailable')).toMatchObject([{ symbol: 'NOPE', error: { code: 'not_trained' } }]);
});

describe('the log of forecasts', () => {
  test('holds each once, across a restart and a torn line, and gains its outcome', async () => {
    const first = await trainedService();
    const { as_of, predictions, close } = (await first.get(PREDICT)).body;
    await first.close();
    const file = join(first.home, 'runs/forecasts/BTCUSDT', `${as_of.slice(0, 10)}.jsonl`);
    appendFileSync(file, '{"format_version":1,"as_');
    const { get, clock } = await startService({ home: first.home });
    await get(PREDICT);
    await get(`${PREDICT}?explain`);
    expect(readFileSync(file, 'utf8').match(/published_at/g)).toHaveLength(4);

    clock.now += 6 * CANDLE_MS;
    await get(PREDICT);
    const { body } = await get(`/api/forecasts/BTCUSDT?from=${as_of}&to=${as_of}`);
    expect(historySchema.parse(body)).toEqual(body);
    const [scalping, intraday] = body.forecasts;
    expect(scalping).toMatchObject({
      as_of,
      origin: 'logged',
      model_version: '1.0.0',
      high: predictions.scalping.high,
    });
    const next = (column) => column.subarray(rowClosingAt(as_of) + 1).subarray(0, 6);
    expect(scalping.outcome.max_ratio).toBeCloseTo(Math.max(...next(WALK.high)) / close - 1, 12);
    expect(scalping.outcome.low).toBeCloseTo(Math.min(...next(WALK.low)), 9);
    expect(intraday.outcome).toBeNull();

    const page = (await get('/api/forecasts/BTCUSDT?limit=3')).body;
    expect(page.forecasts.map((one) => one.as_of)).toEqual(Array(4).fill(iso(clock.now - 1000)));
    expect((await get(`/api/forecasts/BTCUSDT?to=${page.earlier_to}`)).body).toEqual(body);
  });

  test('drops old days, and refuses a newer format', async () => {
    const { get, home } = await trainedService({ config: { api: { forecast_log_days: 2 } } });
    const folder = join(home, 'runs/forecasts/BTCUSDT');
    mkdirSync(folder, { recursive: true });
    for (const day of ['11', '12'])
      writeFileSync(join(folder, `2024-01-${day}.jsonl`), '{"format_version":2}\n');
    await get(PREDICT);
    expect(readdirSync(folder)).toEqual(['2024-01-12.jsonl', '2024-01-14.jsonl']);
    expect((await get('/api/forecasts/BTCUSDT')).body.error.message).toMatch(/format version 2/);
  });

  test('a replay fills the rest, is labelled, and equals what would have been published', async () => {
    const { get, clock } = await trainedService();
    const trainedUntil = iso(clock.now - 1000);
    clock.now += 20 * CANDLE_MS;
    await get(PREDICT);
    const { forecasts } = (await get('/api/forecasts/BTCUSDT?replay&horizon=scalping&limit=40')).body;
    expect(forecasts.map(({ origin }) => origin)).toEqual([...Array(39).fill('replayed'), 'logged']);
    for (const { as_of, seen_in_training } of forecasts.slice(0, -1))
      expect(seen_in_training).toBe(as_of < trainedUntil);
    const { as_of, high, low_interval } = forecasts[25];
    expect((await get(`${PREDICT}?at=${as_of}`)).body.predictions.scalping).toMatchObject({
      high,
      low_interval,
    });

    const spaced = (await get('/api/forecasts/BTCUSDT?replay&spaced&horizon=swing&limit=5')).body.forecasts;
    expect(spaced.slice(1).map((one) => one.as_of)).toEqual(spaced.slice(0, 4).map((one) => one.valid_until));
  });
});
