import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLog, rollback } from '@rangecast/registry';
import { acquireLock } from '@rangecast/registry/files';
import { listRuns } from '@rangecast/runs/records';
import { runCli } from '@rangecast/testing';
import { candlesAsCsv } from '@rangecast/testing/candles';
import { expect, test } from 'vitest';
import { CALM, openDesk } from './desk.fixture.ts';
import { nextRunAfter } from './timetable.ts';

const SUNDAY = '2024-01-14T02:00:00.000Z';
const timetableOnly = (scheduler = {}) => ({ scheduler: { degradation: { enabled: false }, ...scheduler } });

test('on Sunday at 02:00 each horizon is retrained once, with its own last settings', async () => {
  const desk = await openDesk(timetableOnly());
  await desk.train('CALM', { samples: 300 });
  await desk.train('CALM', { horizon: 'intraday', recipe: 'standard', samples: 150 });
  await desk.train('CALM', { samples: 999, promote: false });
  await desk.train('OTHER', { horizon: 'scalping' });
  const scheduler = await desk.start();
  expect(desk.status()).toMatchObject({ running: true, next_run_at: SUNDAY });
  expect(await scheduler.wakeAt('2024-01-14T01:59:59Z')).toBe(1000);
  expect(desk.history()).toEqual([]);
  await scheduler.wakeAt(SUNDAY);
  await scheduler.wakeAt('2024-01-14T02:01Z');
  expect(desk.history()).toEqual([
    'CALM schedule trained',
    'CALM schedule trained',
    'OTHER schedule trained',
  ]);
  expect(desk.live('CALM')).toMatchObject({ trained_at: SUNDAY, samples: 300, recipe: 'anchored' });
  expect(desk.live('CALM', 'intraday')).toMatchObject({
    trained_at: SUNDAY,
    samples: 150,
    recipe: 'standard',
  });
  expect(desk.live('OTHER', 'intraday')).toBeUndefined();
  expect(readLog(desk.home, 'CALM', 'scalping').at(-1).reason).toBe(`scheduled for ${SUNDAY}`);
  expect(desk.status()).toMatchObject({ next_run_at: '2024-01-21T02:00:00.000Z', pending: [] });
});

test('runs missed while it was down happen once at start, and respect a pin', async () => {
  const desk = await openDesk(timetableOnly());
  await desk.train('CALM');
  await desk.train('CALM');
  await rollback(desk.home, 'CALM', 'scalping');
  await (await desk.start()).close();
  expect(desk.status().running).toBe(false);
  desk.setTime('2024-01-30');
  await (await desk.start()).close();
  await desk.start();
  expect(desk.history()).toEqual(['CALM missed_schedule trained']);
  expect([desk.live('CALM').model_version, desk.live('CALM', 'intraday').model_version]).toEqual([
    '1.0.0',
    '1.0.2',
  ]);
});

test('it waits its turn, even across a restart, and one failing symbol stops no other', async () => {
  const desk = await openDesk(timetableOnly({ symbols: ['DELISTED', 'CALM', 'OTHER'] }));
  const first = await desk.start();
  const lock = await acquireLock(join(desk.home, 'runs/locks'), 'training');
  await first.wakeAt(SUNDAY);
  await first.close();
  const second = await desk.start();
  expect([desk.history(), desk.status().pending.length]).toEqual([[], 3]);
  lock.release();
  await second.wakeAt('2024-01-14T02:01Z');
  expect(desk.history().sort()).toEqual([
    'CALM schedule trained',
    'DELISTED schedule failed',
    'OTHER schedule trained',
  ]);
  expect([listRuns(desk.home).length, desk.status().pending]).toEqual([1, []]);
});

test('an outage is retried, and nothing is retrained on old candles meanwhile', async () => {
  const desk = await openDesk(timetableOnly());
  await desk.train('CALM');
  const scheduler = await desk.start();
  desk.binance.fail({ status: 451, body: { code: 0 } });
  await scheduler.wakeAt(SUNDAY);
  desk.binance.recover();
  await scheduler.wakeAt('2024-01-14T02:10Z');
  expect(desk.history()).toEqual(['CALM schedule failed']);
  await scheduler.wakeAt('2024-01-14T02:15Z');
  expect(desk.status()).toMatchObject({ pending: [], totals: { schedule: { failed: 1, trained: 1 } } });
});

test('a model from a file meets no other data, and is retrained only from files that the config names', async () => {
  const desk = await openDesk();
  const file = join(desk.home, 'feed.csv');
  writeFileSync(file, candlesAsCsv(CALM));
  await desk.train('CALM', { file: [file] });
  const scheduler = await desk.start();
  await scheduler.wakeAt(SUNDAY);
  expect(desk.status().retrainings).toMatchObject([
    { status: 'skipped', problem: expect.stringContaining('feed.csv') },
  ]);
  expect(desk.status().unwatched).toHaveLength(2);

  desk.configure({ scheduler: { sources: { CALM: { file: ['feed.csv'] } } } });
  await scheduler.wakeAt('2024-01-21T02:00Z');
  expect(desk.live('CALM')).toMatchObject({ model_version: '1.0.1', source: { kind: 'file' } });
  rmSync(file);
  await scheduler.wakeAt('2024-01-28T02:00Z');
  expect(desk.history().at(-1)).toBe('CALM schedule failed');
  expect(desk.binance.requests).toEqual([]);
});

test('a second scheduler stands by until the first has gone', async () => {
  const desk = await openDesk(timetableOnly({ symbols: ['CALM'] }));
  const [first, second] = [await desk.start(), await desk.start()];
  await second.wakeAt(SUNDAY);
  expect([second.lines, desk.history()]).toEqual([[expect.stringMatching(/stands by/)], []]);
  await first.close();
  await second.wakeAt(SUNDAY);
  expect(desk.history()).toEqual(['CALM schedule trained']);
});

test('a broken config is logged, and the scheduler goes on once it is mended', async () => {
  const desk = await openDesk(timetableOnly({ symbols: ['CALM'] }));
  const scheduler = await desk.start();
  desk.configure(timetableOnly({ cron: 'weekly' }));
  await scheduler.wakeAt('2024-01-13');
  expect(scheduler.lines.at(-1)).toMatch(/Invalid scheduler.cron "weekly"/);
  desk.configure(timetableOnly({ symbols: ['CALM'] }));
  await scheduler.wakeAt(SUNDAY);
  expect(desk.history()).toEqual(['CALM schedule trained']);
});

test.each([
  ['America/New_York', '2024-01-10', '2024-01-14T07:00:00.000Z'],
  ['America/New_York', '2024-07-10', '2024-07-14T06:00:00.000Z'],
  // 02:00 does not exist on the day that the clocks go forward, and comes twice when they go back.
  ['America/New_York', '2024-03-09', '2024-03-10T07:00:00.000Z'],
  ['Europe/Madrid', '2024-10-27T00:00:01Z', '2024-11-03T01:00:00.000Z'],
])('in %s, the run after %s is at %s', (timezone, time, next) =>
  expect(new Date(nextRunAfter({ cron: '0 2 * * 0', timezone }, Date.parse(time))).toISOString()).toBe(next),
);

test('an imported symbol is retrained from the store alone, and not from the exchange once that is gone', async () => {
  const desk = await openDesk(timetableOnly());
  const file = join(desk.home, 'feed.csv');
  writeFileSync(file, candlesAsCsv(CALM));
  await runCli(['data', 'import', 'CALM', '--file', file, '--home', desk.home]);
  await desk.train('CALM', { samples: 'all' });
  const { from } = desk.live('CALM').time_range;
  const scheduler = await desk.start();
  await scheduler.wakeAt(SUNDAY);
  expect(desk.live('CALM')).toMatchObject({ source: { kind: 'store' }, time_range: { from, to: SUNDAY } });
  expect(desk.binance.requests).toEqual([]);
  rmSync(join(desk.home, 'data'), { recursive: true });
  await scheduler.wakeAt('2024-01-21T02:00Z');
  expect(desk.history()).toEqual(['CALM schedule trained', 'CALM schedule skipped']);
});
