import { tickFeatures } from '@rangecast/features/ticks';
import { seededRandom } from '@rangecast/kernels';
import { describe, expect, it } from 'vitest';
import { componentCount, fitReduction, reduce } from '../reduction.ts';
import { barsOf, walk } from '../ticks.fixture.ts';
import { quartiles } from './clean.ts';
import { splitRows } from './protocols.ts';
import { Sample } from './sample.ts';

const AHEAD = 5;
const sample = new Sample(barsOf(walk(60_000)), AHEAD, tickFeatures({ inputs: 20, has_volume: true }));
const split = (protocol, cap = Infinity) => splitRows(protocol, sample, cap, seededRandom(0));
const classSizes = (rows) => new Set(sample.byClass(rows).map(({ length }) => length));

describe('the forward protocol', () => {
  const { train, test, folds } = split('forward');

  it('tests on every later row, and trains on balanced ones', () => {
    expect(test).toEqual(sample.rows.slice(-test.length));
    expect(test.length / sample.rows.length).toBeCloseTo(0.3, 3);
    expect(classSizes(train).size).toBe(1);
  });

  it('leaves a window and a horizon between training and scoring, in each fold too', () => {
    const partitions = folds();
    expect(partitions).toHaveLength(5);
    for (const part of [{ train, test }, ...partitions])
      expect(part.train.at(-1) + AHEAD).toBeLessThan(part.test[0] - 100);
    expect(partitions.at(-1).test.at(-1) + AHEAD).toBeLessThan(test[0] - 100);
  });
});

describe('the thesis protocol', () => {
  it('deals balanced rows 70/30, and each training row to one fold', () => {
    const { train, test, folds, counts } = split('thesis');
    expect(new Set([...train, ...test]).size).toBe(counts.rebalanced);
    expect(counts.within_fences).toBeLessThan(counts.balanced);
    expect(train.length / counts.rebalanced).toBeCloseTo(0.7, 2);
    expect([classSizes(train).size, classSizes(test).size]).toEqual([1, 1]);
    expect(test[0]).toBeLessThan(train[100]);
    expect(Uint32Array.from(folds().flatMap((fold) => [...fold.test])).sort()).toEqual(train);
    for (const fold of folds()) expect(Uint32Array.of(...fold.train, ...fold.test).sort()).toEqual(train);
  });
});

describe('the cap', () => {
  const neighbourShare = (rows) => rows.filter((bar, row) => rows[row + 1] === bar + 1).length / rows.length;

  it.each(['forward', 'thesis'])('keeps rows next to their neighbours under %s', (protocol) => {
    const [whole, { train, is_capped }] = [split(protocol), split(protocol, 1000)];
    expect([whole.is_capped, is_capped]).toEqual([false, true]);
    expect(train.length).toBeLessThanOrEqual(1000);
    expect(train.length).toBeGreaterThan(700);
    expect(neighbourShare(train)).toBeGreaterThan(0.8 * neighbourShare(whole.train));
  });
});

it('refuses a test period that lacks a class', () => {
  const ticks = walk(20_000);
  const cut = (ticks[0][0] + ticks.at(-1)[0]) / 2;
  const widened = ticks.map(([time, bid, ask, ...volumes]) => [
    time,
    ...(time < cut ? [bid, ask] : [1, 2]),
    ...volumes,
  ]);
  const frozen = new Sample(barsOf(widened), AHEAD, sample.features);
  expect(() => splitRows('forward', frozen, Infinity, seededRandom(0))).toThrow(
    /-1 \(down\) has none of the \d+ test rows/,
  );
});

it('reduces very many rows in blocks, each to what it would be alone', () => {
  const reduction = fitReduction({ columns: sample.columnsToFit(sample.rows) }, 2);
  const many = new Uint32Array(260_000).map((_, place) => sample.rows[place % 7]);
  const [few, all] = [many.slice(0, 7), many].map((rows) => reduce(reduction, sample, rows).columns[1]);
  expect(all.every((value, place) => value === few[place % 7])).toBe(true);
});

it('puts fences 1.5 IQR beyond the quartiles, unless those are equal', () => {
  expect(quartiles(Float32Array.of(1, 2, 3, 4, 100)).fences).toEqual([-1, 7]);
  expect(quartiles(Float32Array.of(-1, 0, 0, 0, 1)).fences).toEqual([-Infinity, Infinity]);
});

it('keeps the larger of the two counts of components', () => {
  expect(componentCount(Float64Array.of(3, 0.9, 0.7, 0.3, 0.1))).toBe(3);
  expect(componentCount(Float64Array.of(19, 1, 0.1, 0.1))).toBe(2);
});
