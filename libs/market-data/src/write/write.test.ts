import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@rangecast/testing';
import { tableFromIPC } from 'apache-arrow';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeTable } from '../index.ts';
import { saved } from '../market.fixture.ts';
import { writeAtomically } from './atomic.ts';

async function written(columns, name = 'out.csv') {
  const path = join(scratchFolder(), 'new', name);
  await writeTable(path, columns);
  return readFileSync(path);
}

const cellsOf = async (columns) => (await written(columns)).toString().split('\n').slice(1, -1);

test('numbers read back exactly, and short ones stay short', async () => {
  const decimals = fc.tuple(fc.integer(), fc.nat(6)).map(([digits, places]) => digits / 10 ** places);
  const powers = Array.from({ length: 40 }, (_, index) => Number(`1e${index - 20}`)).flatMap((power) => [
    power,
    power * (1 - 2 ** -53),
    power * (1 + 2 ** -52),
    power * (1 - 2 ** -25),
  ]);
  const any = fc.oneof(
    fc.double({ noNaN: true }),
    fc.double({ min: 1e-8, max: 1e16, noNaN: true }),
    decimals,
  );
  const values = Float64Array.from([...fc.sample(any, 80_000), ...powers], (value) => value + 0);
  for (const column of [values, Float32Array.from(values).map((value) => value + 0)]) {
    const back = column.constructor.from(await cellsOf({ column }), Number);
    expect(column.filter((value, row) => back[row] !== value)).toHaveLength(0);
  }
  const short = [...fc.sample(decimals, 2000), 1.1866200000000002];
  expect(await cellsOf({ short })).toEqual(short.map(String));
  expect(await cellsOf({ single: Float32Array.of(0.1, 250, -0.00125) })).toEqual(['0.1', '250', '-0.00125']);
});

test('times are ISO 8601', async () => {
  const time = fc.sample(fc.integer({ min: Date.UTC(1900, 0), max: Date.UTC(2300, 0) }), 5000);
  expect(await cellsOf({ time })).toEqual(time.map((ms) => new Date(ms).toISOString()));
});

test('text stays text in a spreadsheet, and NaN is empty', async () => {
  const columns = { '=name': ['=1+1', '-2', '@x', 'a,"b"', 'é'], value: [-2, NaN, 0, 1, 2], absent: null };
  expect((await written(columns)).toString()).toBe(`'=name,value\n'=1+1,-2\n'-2,\n'@x,0\n"a,""b""",1\né,2\n`);
});

test('Arrow has timestamps, text and nulls', async () => {
  const table = tableFromIPC(
    await written({ time: [-1, 1.7e12], side: ['a', 'b'], value: Float32Array.of(NaN, 2) }, 'out.arrow'),
  );
  expect(table.schema.fields.map(({ type }) => String(type))).toEqual([
    'Timestamp<MILLISECOND, UTC>',
    'Utf8',
    'Float32',
  ]);
  expect(table.toArray().map((row) => row.toArray())).toEqual([
    [-1, 'a', null],
    [1.7e12, 'b', 2],
  ]);
});

test('another ending is refused', () => expect(written({}, 'out.xlsx')).rejects.toThrow('.csv or .arrow'));

test('a write that fails leaves the old file, and nothing else', async () => {
  const path = saved('old');
  const pieces = function* () {
    yield Buffer.from('new');
    throw new Error('disk full');
  };
  await expect(writeAtomically(path, pieces())).rejects.toThrow('disk full');
  expect([readFileSync(path, 'utf8'), readdirSync(join(path, '..'))]).toEqual(['old', ['prices.csv']]);
});
