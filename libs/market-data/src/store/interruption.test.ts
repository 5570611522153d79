import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@rangecast/testing';
import { expect, test, vi } from 'vitest';
import { exchangeWith } from '../exchange.fixture.ts';
import { downloadData, importData } from '../manage/index.ts';
import { candlesBetween, csvOf, rowsOf, saved } from '../market.fixture.ts';
import { viewRows } from '../series.ts';

const disk = vi.hoisted(() => ({ beforeChange: undefined }));

// The store changes what is on disk only by renaming and removing, so these are all the states a kill can leave.
vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  const watched =
    (change) =>
    (...args) => (disk.beforeChange?.(), change(...args));
  return { ...real, rename: watched(real.rename), rm: watched(real.rm) };
});

const candles = candlesBetween('2024-01-30', '2024-02-03');
const from = '2024-01-30T00:00:00Z';
const file = [saved(csvOf(candles))];

test.each([
  ['a download', (request) => downloadData({ ...request, from })],
  ['an import', (request) => importData({ ...request, file }, { market: 'binance-spot', replace: false })],
])('%s killed at any point loses nothing, and can be run again', async (_, run) => {
  const { home, load, request } = await exchangeWith(candles, '2024-02-03');
  await load({ count: 300 });
  await load({ count: 320 });
  const states = [];
  disk.beforeChange = () => {
    states.push(scratchFolder());
    cpSync(home, states.at(-1), { recursive: true, filter: (path) => !path.endsWith('.lock') });
  };
  await run(request());
  disk.beforeChange = undefined;

  expect(states.length).toBeGreaterThan(3);
  const sound = new Set(rowsOf(candles).map(String));
  for (const state of states) {
    const stored = async () =>
      (await load({ home: state, from, endpoints: { binance_url: 'http://127.0.0.1:1' } })).candles;
    expect(viewRows(await stored(), -320)).toEqual(viewRows(candles, -320));
    expect(rowsOf(await stored()).filter((row) => !sound.has(String(row)))).toEqual([]);
    await run(request({ home: state }));
    expect(await stored()).toEqual(candles);
    expect(
      readdirSync(join(state, 'data'), { recursive: true }).filter((name) => name.endsWith('.tmp')),
    ).toEqual([]);
  }
});
