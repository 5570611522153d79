import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { demoTicks } from '../demo/ticks.ts';
import { at, candlesBetween, csvOf, readPath, readText, rowsOf, saved } from '../market.fixture.ts';

const candles = candlesBetween('2024-03-12T22:00:00', '2024-03-13T02:00:00');
const [ticks] = demoTicks([at('2024-03-13T11:58:00'), at('2024-03-13T12:01:00')]);
// Two quotes in one instant, whose order must survive.
ticks.time[6] = ticks.time[5];

const iso = (ms) => new Date(ms).toISOString();
const local = (pattern) => (ms) => iso(ms).replace(/(.{4})-(..)-(..)T(..):(.{9})Z/, pattern);
const TIME_FORMS = [
  iso,
  (ms) => `${ms / 1000}`,
  (ms) => `${ms}`,
  (ms) => `${ms}000`,
  (ms) => `${ms}000000`,
  (ms) => iso(ms + 19_800_000).replace('Z', '+05:30'),
  (ms) =>
    iso(ms - 14_400_000)
      .replace('T', ' ')
      .replace('Z', '000-0400'),
  local('$1/$2/$3 $4:$5'),
  local('$3.$2.$1 $4:$5'),
  local('$3/$2/$1 $4:$5'),
  local('$2/$3/$1 $4:$5'),
  local('$1$2$3 $4:$5'),
  local('$3 Mar $1 $4:$5 UTC'),
];

const form = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  time: fc.constantFrom(...TIME_FORMS),
  name: fc.constantFrom(
    (name) => name,
    (name) => name.toUpperCase(),
    (name) => `<${name}> `,
  ),
  order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6], { minLength: 7 }),
  pack: fc.constantFrom(
    (bytes) => bytes,
    gzipSync,
    (bytes) => zipSync({ 'a/b.csv': bytes }),
  ),
  flags: fc.subarray([
    'bom',
    'title',
    'comma',
    'grouped',
    'quoted',
    'blanks',
    'reversed',
    'repeats',
    'remarks',
    'unended',
  ]),
});

function written(series, { separator, lineEnd, time, name, order, pack, flags }) {
  const has = (flag) => flags.includes(flag);
  const { format } = new Intl.NumberFormat(has('comma') ? 'de-DE' : 'en-US', {
    useGrouping: has('grouped'),
    maximumFractionDigits: 8,
  });
  const cell = (text) =>
    has('quoted') || text.includes(separator) || /["\n]/.test(text)
      ? `"${text.replaceAll('"', '""')}"`
      : text;
  const line = (cells, remark) => {
    const all = has('remarks') ? [...cells, remark] : cells;
    return order
      .filter((column) => column < all.length)
      .map((column) => cell(all[column]))
      .join(separator);
  };
  const stamp = (ms) => (has('comma') ? time(ms).replace(/^(\d+)\.(\d+)$/, '$1,$2') : time(ms));
  let lines = rowsOf(series).map(([ms, ...values], row) =>
    line([stamp(ms), ...values.map(format)], row % 7 === 3 ? 'a "long"\nnote, really' : 'ok'),
  );
  if (has('reversed')) lines.reverse();
  if (has('repeats')) lines = [...lines.slice(0, 20), lines[19], ...lines.slice(20), ...lines.slice(2, 9)];
  if (has('blanks'))
    lines = lines.flatMap((text, row) => (row % 10 === 0 ? ['', separator.repeat(3), text] : text));
  const title = has('title') ? ['Prices of 13/01/2020, as exported', ''] : [];
  const text = [...title, line(Object.keys(series).map(name), 'Remarks'), ...lines].join(lineEnd);
  return pack(Buffer.from(`${has('bom') ? '\ufeff' : ''}${text}${has('unended') ? '' : lineEnd}`));
}

test.each([
  ['candles', candles],
  ['ticks', ticks],
])('%s in any ordinary form read back the same', (_, series) =>
  fc.assert(
    fc.asyncProperty(form, async (chosen) => {
      expect(csvOf((await readText(written(series, chosen))).series)).toBe(csvOf(series));
    }),
    { numRuns: 150 },
  ),
);

const names = Object.keys(candles);
const objects = rowsOf(candles).map((row) =>
  Object.fromEntries(names.map((name, column) => [name, row[column]])),
);
const byColumn = (shape) => Object.fromEntries(names.map((name) => [name, shape(candles[name])]));

test.each([
  ['objects', JSON.stringify(objects, null, 2)],
  ['arrays', JSON.stringify(rowsOf(candles))],
  ['a header row', JSON.stringify([names, ...rowsOf(candles)])],
  ['lines', objects.map((row) => JSON.stringify(row)).join('\r\n')],
  ['an envelope', JSON.stringify({ symbol: 'X', candles: objects })],
  ['columns', JSON.stringify(byColumn((column) => [...column]))],
  ['indexed columns', JSON.stringify(byColumn((column) => ({ ...column })))],
  [
    'a split',
    JSON.stringify({
      columns: names.slice(1),
      index: [...candles.time],
      data: rowsOf(candles).map((row) => row.slice(1)),
    }),
  ],
])('JSON as %s', async (_, text) => expect((await readText(text)).series).toEqual(candles));

test('overlapping files, in any order or in a folder, make one series', async () => {
  const text = (start, end) => [Object.keys(ticks), ...rowsOf(ticks).slice(start, end)].join('\n');
  const first = saved(text(0, 30), 'part2.csv');
  const folder = first.replace('part2.csv', '');
  const second = saved(gzipSync(text(3)), 'deep/part10.csv.gz', folder);
  for (const name of ['README.txt', '.hidden.csv', 'part2.csv.CHECKSUM']) saved('no data', name, folder);
  for (const paths of [[second, first], folder]) expect((await readPath(paths)).series).toEqual(ticks);
});

test('lines that cross the edges of buffers keep their values and their numbers', async () => {
  const many = candlesBetween('2024-01-01', '2024-07-01');
  const lines = rowsOf(many).map((row, index) => `${row},${index % 50 ? 'plain' : '"two\r\nlines"'}`);
  const text = `${names},note\r\n${lines.join('\r\n')}\r\n`;
  expect(rowsOf((await readText(text)).series).join()).toBe(rowsOf(many).join());
  await expect(readText(`${text}${at('2024-08-01')},1,1,2,1,1,x`)).rejects.toThrow(
    `line ${text.split('\n').length}:`,
  );
});
