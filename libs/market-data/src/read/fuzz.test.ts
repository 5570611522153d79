import { RangecastError } from '@rangecast/errors';
import fc from 'fast-check';
import { compress } from 'lzma1';
import { expect, test } from 'vitest';
import { candlesFrom } from '../index.ts';
import { at, candlesBetween, csvOf, readPath, readText, rowsOf, saved } from '../market.fixture.ts';
import { ChunkReader } from './csv/chunk-reader.ts';
import { sniff } from './csv/sniff.ts';
import { Reading } from './reading.ts';
import { RowParser } from './row-parser.ts';

/** Parses `lines` as the rest of a file that begins with `head`. */
function parse(head, lines) {
  const reading = new Reading({ timezone: 'UTC+3' }, 'survey');
  const dialect = sniff(Buffer.from(head), 'fuzz', {});
  const parser = new RowParser(dialect.layout, { order: 'dmy', mark: dialect.mark }, reading);
  const reader = new ChunkReader(dialect, parser, reading, reading.begin('fuzz', 'line'));
  const parts = Array.from(reader.append(Buffer.from(`${lines.join('\n')}\n`)), ({ rows }) => rowsOf(rows));
  return [...parts.flat(), ...rowsOf(reader.end().rows)];
}

const edits = (alphabet) =>
  fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...alphabet)), { maxLength: 3 });
const edited = (text, changes) =>
  changes.reduce(
    (now, [place, cut, insert]) =>
      now.slice(0, place % (now.length + 1)) + insert + now.slice((place % (now.length + 1)) + cut),
    text,
  );

test('the kernel rounds every decimal as JavaScript does', () => {
  const decimals = fc
    .sample(fc.tuple(fc.bigInt({ min: 1n, max: 10n ** 20n }), fc.nat(20), fc.nat(8)), 60_000)
    .map(([digits, point, cut]) =>
      String(digits)
        .slice(cut)
        .padStart(1, '1')
        .replace(new RegExp(`^.{${point}}`), '$&.'),
    );
  // Exactly halfway between two doubles, and just to either side.
  decimals.push(
    '9007199254740993',
    '9007199254740993.001',
    '4503599627370496.5',
    '4503599627370497.5',
    '4503599627370497.499',
  );
  const rows = parse(
    'time,bid,ask\n1700000000,1.5,1.5\n',
    decimals.map((text) => `1700000000,${text},1`),
  );
  expect(decimals.filter((text, row) => rows[row][1] !== Number(text))).toEqual([]);
});

test.each([
  [
    'time,bid,ask',
    [
      '2024-02-29T23:59:58.123456+05:30',
      '31.12.2023 7:05',
      '20240131 170000065',
      '1/2/2024 00:00:00.5 GMT-0300',
      '2100-02-28T00:00:00Z',
    ],
  ],
  ['date,time,bid,ask', ['2024.02.29,23:59', '20240131,170000', '30/04/2024,1:02:03.4']],
  ['time,bid,ask', ['1700000000.123', '1700000000123456789', '20240131']],
])('the kernel and the general parser agree on damaged lines under %s', (header, times) => {
  const lines = fc
    .sample(fc.tuple(fc.constantFrom(...times), edits('0123456789-/.:, +TZe')), 15_000)
    .map(([time, changes]) => edited(`${time},1.25,1.5`, changes));
  const head = `${header}\n${times[0]},1.25,1.5\n`;
  // The kernel declines a row with a surplus empty cell, which changes nothing else.
  const [fast, general] = [
    lines,
    lines.map((line) => (line.split(',').length < header.split(',').length ? line : `${line},`)),
  ].map((text) =>
    parse(head, text)
      .filter(([time]) => !Number.isNaN(time))
      .map(String),
  );
  expect(fast.length).toBeGreaterThan(3000);
  const known = new Set(general);
  expect([fast.filter((row) => !known.has(row)), fast.length]).toEqual([[], general.length]);
});

async function expectSoundOrRefused(read) {
  try {
    const series = await read();
    expect(series.time.every((time, row) => Number.isInteger(time) && !(time < series.time[row - 1]))).toBe(
      true,
    );
    expect(Object.values(series).every((column) => column === null || column.every(Number.isFinite))).toBe(
      true,
    );
  } catch (thrown) {
    if (!(thrown instanceof RangecastError) || /\p{Cc}/u.test(thrown.message)) throw thrown;
  }
}

const candles = candlesBetween('2024-01-01', '2024-01-01T00:20:00');

test('a damaged file gives sound rows or a one-line refusal', () => {
  const texts = [
    csvOf(candles),
    rowsOf(candles).join('\n'),
    JSON.stringify(rowsOf(candles)),
    'X;13/01/2024;1:00;1,1;1,2\n'.repeat(3),
  ];
  const damage = edits([
    '"',
    ',',
    ';',
    '\n',
    '\r',
    '\0',
    '-',
    '.',
    'e9',
    '[',
    '{',
    'é',
    '\t',
    ' ',
    'null',
    '99',
  ]);
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...texts), damage, damage, (text, some, more) =>
      expectSoundOrRefused(async () => (await readText(edited(edited(text, some), more))).series),
    ),
    { numRuns: 400 },
  );
});

test('any value in memory gives sound candles or a one-line refusal', () => {
  const cell = fc.oneof(
    fc.anything({ withDate: true, withBigInt: true, withNullPrototype: true }),
    fc.constantFrom(10, '10', at('2024-01-01'), '2024-01-01', '12:00'),
  );
  const keyed = (value) =>
    fc.record({ date: value, time: value, open: value, high: value, low: value, close: value });
  const value = fc.oneof(
    fc.anything(),
    fc.array(fc.array(cell)),
    fc.array(keyed(cell)),
    keyed(fc.array(cell, { maxLength: 2 })),
  );
  return fc.assert(
    fc.asyncProperty(value, (given) => expectSoundOrRefused(() => candlesFrom(given))),
    { numRuns: 1500 },
  );
});

test('a .bi5 file reads, and when damaged gives sound ticks or a refusal', async () => {
  const records = Buffer.alloc(40);
  [250, 150_125, 150_120, 0x3fc00000, 0x3f51eb85, 900, 150_126, 150_121, 0x3f800000, 0x3f800000].forEach(
    (word, index) => records.writeUInt32BE(word, 4 * index),
  );
  const packed = Buffer.from(compress(records, 1));
  const read = async (bytes) => (await readPath(saved(bytes, 'USDJPY/2024/00/31/14h_ticks.bi5'))).series;
  expect(rowsOf(await read(packed))[0]).toEqual([at('2024-01-31T14:00:00.250'), 150.12, 150.125, 0.82, 1.5]);
  await fc.assert(
    fc.asyncProperty(fc.nat(packed.length - 1), fc.nat(255), fc.nat(8), (place, byte, cut) =>
      expectSoundOrRefused(() =>
        read(packed.map((old, index) => (index === place ? byte : old)).subarray(0, packed.length - cut)),
      ),
    ),
    { numRuns: 100 },
  );
});
