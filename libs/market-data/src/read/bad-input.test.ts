import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { candlesFrom, loadCandles } from '../index.ts';
import { at, candlesBetween, csvOf, readPath, readText, rowsOf, saved } from '../market.fixture.ts';
import { checkRows } from './limits.ts';

const HEADER = 'time,open,high,low,close,volume\n';
const rows = (...lines) => `${HEADER}2024-01-01 00:00,10,12,9,11,5\n${lines.join('\n')}\n`;
const week = csvOf(candlesBetween('2024-01-01', '2024-01-08'));

test.each([
  [rows('2024-01-01 00:05,10,8,9,11,5'), 'prices.csv line 3: high 8 is below low 9'],
  [rows('', '2024-01-01 00:05,10,12,9,13,5'), 'line 4: high 12 is below close 13'],
  [rows('2024-01-01 00:05,10,12,0,11,5'), 'line 3: low cannot be 0'],
  [rows('2024-01-01 00:05,10,12,9,11,-5'), 'line 3: volume cannot be -5'],
  [rows('2024-01-01 00:05,10,12,9,11,'), 'line 3: volume has no value'],
  [rows('2024-02-30 00:05,10,12,9,11,5'), 'line 3: "2024-02-30 00:05" is not a time'],
  [rows('17,10,12,9,11,5'), 'line 3: its time is neither'],
  [rows('2024-01-01 00:05,10,12,9,11,5,7'), 'line 3: the row has 7 cells where 6'],
  [rows('2024-01-01 00:05,10,12'), 'line 3: the row has 3 cells where 6'],
  [rows('2024-01-01 00:05,"10,12,9,11,5'), 'line 3: a quote is never closed'],
  [rows('2024-01-01 00:05,\x1b[2J,12,9,11,5'), 'line 3: open is "\\u001b[2J"'],
  [
    '1704067200000,10,12,9,11,55,0,0\n1704067500000,10,12,9,11,55,0,0\n1704067800000,10,12,9,11,5',
    'line 3: the file ends in the middle',
  ],
  ['time,open,high,close\n2024-01-01,1,1,1', 'no column for low'],
  ['close_time,open,high,low,close\n2024-01-01,1,1,1,1', 'no column for the open time'],
  ['time,bid,ask\n2024-01-01,1.2,1.1', 'the two columns are swapped'],
  ['EURUSD,20240101 00:00:00.1,1.1,1.2\nGBPUSD,20240101 00:00:00.2,1.1,1.2', 'line 2 is of "GBPUSD"'],
  [HEADER, 'a header but no rows'],
  ['', 'is empty'],
  ['<html>Not found</html>', 'line 1 is "<html>Not found</html>"'],
  ['[[1704067200000,10,12', 'truncated JSON'],
  ['ARROW1\0\0\xff', 'Arrow'],
  ['PAR1 and no more', 'truncated Parquet'],
])('%j is refused', (text, message) => expect(readText(text)).rejects.toThrow(message));

test('a missing file is named', () =>
  expect(readPath('nowhere.csv')).rejects.toThrow('There is no file nowhere.csv'));

test('a truncated gzip names the line that it ends in', async () => {
  // Stored, not compressed, so that the cut can be placed: 15 bytes of headers come first.
  const cut = week.split('\n').slice(0, 100).join('\n').length + 10;
  await expect(readText(gzipSync(week, { level: 0 }).subarray(0, 15 + cut))).rejects.toThrow(
    /is truncated.* line 101\./,
  );
});

test('damaged archives and spreadsheets are told apart', async () => {
  const zip = Buffer.from(zipSync({ 'a.csv': Buffer.from(week) }, { level: 0 }));
  await expect(readText(zip.subarray(0, 5000))).rejects.toThrow('truncated zip');
  zip[zip.indexOf('\n17', 5000) - 1] ^= 1;
  await expect(readText(zip)).rejects.toThrow('wrong checksum');
  await expect(readText(zipSync({ '[Content_Types].xml': zip }))).rejects.toThrow('Save it as CSV');
});

test('--skip-invalid leaves bad rows out and says so', async () => {
  const { extent, notes } = await readText(
    rows('2024-01-01 00:05,10,8,9,11,5', '2024-01-01 00:10,x,1,1,1,1'),
    { skip_invalid: true },
  );
  expect(extent.rows).toBe(1);
  expect(notes.join()).toMatch(/1 row that could not be read.*line 4.*1 row with impossible values.*line 3/);
});

describe('an ambiguous file names the option that settles it', () => {
  const firstRow = async (text, options) => rowsOf((await readText(text, options)).series)[0];

  test('day or month first', async () => {
    const text = `${HEADER}01/02/2024,10,12,9,11,5\n`;
    await expect(readText(text)).rejects.toThrow(/"01\/02\/2024".*--date-order/);
    expect((await firstRow(text, { date_order: 'mdy' }))[0]).toBe(at('2024-01-02'));
    expect((await firstRow(text, { date_order: 'dmy' }))[0]).toBe(at('2024-02-01'));
  });

  test('unless a date far into the file settles it', async () => {
    const lines = rowsOf(candlesBetween('2024-02-01', '2024-02-14')).map(([ms, ...values]) => [
      new Date(ms).toISOString().replace(/(.{4})-(..)-(..)T(.{5}).*/, '$2/$3/$1 $4'),
      ...values,
    ]);
    expect((await firstRow(HEADER + lines.join('\n')))[0]).toBe(at('2024-02-01'));
  });

  test('decimals or thousands', async () => {
    const text = 'time\tbid\task\n2024-01-01\t1,234\t1,235\n';
    await expect(readText(text)).rejects.toThrow(/"1,234".*--decimal/);
    expect((await firstRow(text, { decimal: 'comma' }))[1]).toBe(1.234);
    expect((await firstRow(text, { decimal: 'point' }))[1]).toBe(1234);
  });

  test('conflicting duplicates', async () => {
    const text = rows('2024-01-01 00:00,10,12,9,11,6');
    await expect(readText(text)).rejects.toThrow(/line 3.*also at prices.csv line 2.*--duplicates/);
    expect((await firstRow(text, { duplicates: 'first' }))[5]).toBe(5);
    expect((await firstRow(text, { duplicates: 'last' }))[5]).toBe(6);
  });

  test('the date and scale of a .bi5 file', async () => {
    await expect(readPath(saved('', '00h_ticks.bi5'))).rejects.toThrow('takes its date from its path');
    await expect(readPath(saved('', 'USDHUF/2024/00/01/00h_ticks.bi5'))).rejects.toThrow('--price-scale');
  });
});

describe('limits', () => {
  const refusal = (message) => ({ code: 'limit_exceeded', message: expect.stringContaining(message) });
  const long = '1'.repeat(70_000);

  test.each([
    [long, 'line 1 is too long'],
    [HEADER + long.repeat(3), 'line 2 is too long'],
    [`${week}${week}${long}\n`, 'line 4035 is too long'],
    [`${week}${week}${long.repeat(20)}`, 'line 4035 is too long'],
  ])('line length, case %#', (text, message) =>
    expect(readText(text)).rejects.toMatchObject(refusal(message)),
  );

  test('unpacked size and depth', async () => {
    const padding = gzipSync(Buffer.alloc(2 ** 23, '\n'));
    const bomb = Buffer.concat([gzipSync(rows()), ...Array(16).fill(padding)]);
    await expect(readText(bomb)).rejects.toMatchObject(refusal('too large when unpacked'));
    await expect(readText([1, 2, 3, 4].reduce((bytes) => gzipSync(bytes), week))).rejects.toMatchObject(
      refusal('archives within'),
    );
  });

  test('rows', () => {
    expect(() => checkRows('x', 50_000_000)).not.toThrow();
    expect(() => candlesFrom(new Array(50_000_001))).toThrow('over the limit of 50,000,000');
  });
});

test('ticks are not taken for candles', () =>
  expect(loadCandles({ home: '', file: [saved('time,bid,ask\n2024-01-01,1.1,1.2')] })).rejects.toThrow(
    'holds ticks',
  ));
