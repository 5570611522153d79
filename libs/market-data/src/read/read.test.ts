import { join } from 'node:path';
import { hasPeers, runPeer, scratchFolder } from '@rangecast/testing';
import { describe, expect, test } from 'vitest';
import { toArrow } from '../arrow/index.ts';
import { demoTicks } from '../demo/ticks.ts';
import { candlesFrom, findGaps, loadCandles, streamTicks } from '../index.ts';
import { checkData } from '../manage/index.ts';
import {
  at,
  candlesBetween,
  csvOf,
  keepRows,
  readPath,
  readText,
  rowsOf,
  saved,
  STEP,
} from '../market.fixture.ts';
import { concatenate, viewRows } from '../series.ts';
import { fileInputs } from './inputs.ts';
import { readTickWindows } from './read-files.ts';
import { Reading } from './reading.ts';

const candles = candlesBetween('2024-01-01', '2024-01-03');

describe('time zones', () => {
  const clockIn = (timeZone) => {
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    return ([ms, ...values]) => [format.format(ms), ...values];
  };

  test.each([
    ['Europe/Athens', '2024-03-30', '2024-04-01'],
    ['Europe/Athens', '2024-10-26', '2024-10-28'],
    ['America/New_York', '2024-11-02', '2024-11-04'],
    ['Australia/Sydney', '2024-04-05', '2024-04-08'],
  ])('%s from %s, across a change of the clocks', async (timezone, from, to) => {
    const fine = candlesBetween(from, to);
    for (const original of [fine, keepRows(fine, (time) => time % 3_600_000 === 0)])
      for (const lines of [rowsOf(original), rowsOf(original).reverse()]) {
        const read = await readText(lines.map(clockIn(timezone)).join('\n'), { timezone });
        expect(read.series.time).toEqual(original.time);
        expect(read.series.close).toEqual(original.close);
        expect([read.timezone, read.notes[0]]).toEqual([timezone, expect.stringContaining(timezone)]);
      }
  });

  test('a time that states its zone is left alone', async () => {
    const { extent, notes } = await readText('Gmt time,Bid,Ask\n13.01.2024 12:00,1.1,1.2', {
      timezone: 'UTC+2',
    });
    expect([extent.first, notes]).toEqual([
      '2024-01-13T12:00:00.000Z',
      [expect.stringContaining('--timezone was not used')],
    ]);
  });
});

describe('intervals', () => {
  const load = (series, options) => loadCandles({ home: '', file: [saved(csvOf(series))], ...options });

  test('finer candles are resampled, complete buckets only', async () => {
    const minutes = {
      ...viewRows(candles, 0, 18),
      time: Float64Array.from({ length: 18 }, (_, row) => at('2024-01-01') + (row - 1) * 60_000),
    };
    const { candles: coarse, notes } = await load(keepRows(minutes, (_, row) => row !== 8));
    const bucket = (row) => {
      const { time, open, high, low, close, volume } = viewRows(minutes, row, row + 5);
      return [
        time[0],
        open[0],
        Math.max(...high),
        Math.min(...low),
        close[4],
        volume.reduce((sum, part) => sum + part),
      ];
    };
    expect(rowsOf(coarse)).toEqual([bucket(1), bucket(11)]);
    expect(notes).toEqual(['Resampled 1m candles to 5m, leaving out 7 candles in incomplete buckets.']);
  });

  test('coarser candles need --interval', async () => {
    const hourly = keepRows(candles, (time) => time % 3_600_000 === 0);
    await expect(load(hourly)).rejects.toThrow('Pass --interval 1h');
    expect(await load(hourly, { interval: '1h' })).toMatchObject({ candles: hourly, interval_ms: 3_600_000 });
  });

  test('a stretch of finer candles is refused', () =>
    expect(
      load(
        keepRows(candles, (time, row) => row > 560 || time % 900_000 === 0),
        { interval: '15m' },
      ),
    ).rejects.toThrow('5m candles among 15m'));

  test('an unfinished candle is left out', async () =>
    expect((await load(candles, { now: at('2024-01-01T00:14:59') })).candles.time).toHaveLength(2));

  test('a gap says what is missing', () => {
    const { time } = keepRows(candles, (_, row) => row < 3 || row > 4);
    expect(findGaps(time, STEP)).toEqual([
      { index: 3, from: candles.time[3], to: candles.time[5], missing: 2 },
    ]);
  });
});

test('a check reports every kind of trouble, with its line', async () => {
  const rows = rowsOf(candles).slice(0, 100);
  rows[10][0] += 1000;
  rows[20][2] = 1;
  rows[30][2] *= 2;
  rows[40][1] = 'x';
  rows.push(rows[99], rows[99].with(5, 1));
  const { ok, interval, findings } = await checkData({ home: '', file: [saved(rows.join('\n'))] });
  const lines = Object.entries(findings).flatMap(([name, { examples }]) =>
    examples.map(({ line }) => `${name} ${line}`),
  );
  expect([ok, interval]).toEqual([false, '5m']);
  expect(lines.join(', ')).toBe(
    'unreadable 41, impossible 21, conflicting 102, repeated 101, gaps 11, gaps 22, gaps 42, off_grid 11, spikes 31',
  );
});

describe('a stream of ticks', () => {
  const [ticks] = demoTicks([at('2024-01-01'), at('2024-01-01T01:00:00')]);
  const collect = async (batches) => {
    const parts = [];
    for await (const batch of batches) parts.push(batch);
    return parts;
  };
  const windows = async (...ranges) => {
    const paths = ranges.map((range) => saved(csvOf(viewRows(ticks, ...range))));
    return collect(readTickWindows(await fileInputs(paths, {}), new Reading(), 100));
  };

  test('mends an overlap at the seam of two windows', async () => {
    const parts = await windows([0, 200], [195, 400], [400]);
    expect(parts).toHaveLength(3);
    expect(concatenate(parts)).toEqual(ticks);
  });

  test('refuses time that runs further back', () =>
    expect(windows([200, 400], [0, 200])).rejects.toThrow(/line 2: time runs backward.*data convert/));

  test('leaves out crossed quotes, and says so', async () => {
    const crossed = { ...ticks, bid: ticks.bid.with(5, 5000) };
    const { batches, notes } = await streamTicks({ home: '', file: [saved(csvOf(crossed))] });
    expect(concatenate(await collect(batches))).toEqual(keepRows(ticks, (_, row) => row !== 5));
    expect(notes).toEqual(['Left out 1 row with the bid above the ask, the first at prices.csv line 7.']);
  });
});

describe('candles in memory', () => {
  test.each([
    [
      'objects with dates',
      rowsOf(candles).map(([ms, o, h, l, c, v]) => ({ date: new Date(ms), o, h, l, c, v })),
    ],
    [
      'klines, newest first',
      rowsOf(candles)
        .reverse()
        .map(([ms, ...values]) => [ms, ...values.map(String), ms + STEP - 1, '0']),
    ],
    ['columns in seconds', Object.freeze({ ...candles, time: candles.time.map((ms) => ms / 1000) })],
    ['an Arrow table', toArrow(candles)],
  ])('%s', (_, value) => expect(candlesFrom(value)).toEqual(candles));

  test('a slice of an Arrow table', () =>
    expect(candlesFrom(toArrow(candles).slice(5, 9))).toEqual(viewRows(candles, 5, 9)));

  test('Arrow shares the prices in both directions', () =>
    expect(candlesFrom(toArrow(candles)).close.buffer).toBe(candles.close.buffer));

  test('a fault names its row, and no command-line option', () =>
    expect(() => candlesFrom({ ...candles, low: candles.low.with(2, 9999) })).toThrow(
      /^candles row 3: high .* below low 9999. Correct it.$/,
    ));
});

describe.skipIf(!hasPeers)('files written by pandas and pyarrow', () => {
  test('every codec and type gives the same candles', async () => {
    const folder = scratchFolder();
    const names = runPeer('market_files.py', { write: { csv: saved(csvOf(candles)), folder } });
    expect(names.length).toBeGreaterThan(10);
    for (const name of names)
      expect([name, (await readPath(join(folder, name))).series]).toEqual([name, candles]);
  });
});
