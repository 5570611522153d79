import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withSeries } from './index.ts';

const numbers = fc.array(
  fc.integer({ min: -500, max: 500 }).map((n) => n / 7),
  { minLength: 1, maxLength: 150, size: 'max' },
);
const windows = fc.integer({ min: 1, max: 70 });
const apply = (values, operation) =>
  withSeries((space) => Array.from(operation(space.from(Float64Array.from(values))).values()));
const windowAt = (values, row, window) => values.slice(Math.max(0, row - window + 1), row + 1);

test('the rolling mean equals a weighted mean of each window', () => {
  fc.assert(
    fc.property(numbers, windows, fc.constantFrom(1, 0.9, 0.5), (values, window, decay) => {
      apply(values, (series) => series.mean(window, decay)).forEach((mean, row) => {
        const newestFirst = windowAt(values, row, window).reverse();
        const sum = (term) =>
          newestFirst.reduce((total, value, age) => total + term(value) * decay ** age, 0);
        expect(mean).toBeCloseTo(sum((value) => value) / sum(() => 1), 10);
      });
    }),
  );
});

test('rolling extremes equal those of each window', () => {
  fc.assert(
    fc.property(numbers, windows, (values, window) => {
      const naive = (pick) => values.map((_, row) => pick(...windowAt(values, row, window)));
      expect(apply(values, (series) => series.highest(window))).toEqual(naive(Math.max));
      expect(apply(values, (series) => series.lowest(window))).toEqual(naive(Math.min));
    }),
  );
});

test.each([
  ['plus', (a, b) => a.plus(b), (a, b) => a + b],
  ['minus', (a, b) => a.minus(b), (a, b) => a - b],
  ['times', (a, b) => a.times(b), (a, b) => a * b],
  ['over', (a, b) => a.over(b), (a, b) => a / b],
  ['over with a fallback', (a, b) => a.over(b, 9), (a, b) => (b === 0 ? 9 : a / b)],
  ['atLeast', (a, b) => a.atLeast(b), Math.max],
  ['atMost', (a, b) => a.atMost(b), Math.min],
  ['constants', (a) => a.times(3).minus(2), (a) => a * 3 - 2],
  ['sqrt', (a) => a.sqrt(), (a) => Math.sqrt(Math.max(0, a))],
])('%s works row by row', (_, fast, naive) => {
  fc.assert(
    fc.property(numbers, (values) => {
      const expected = values.map((value, row) => naive(value, values[row - 1] ?? 0));
      expect(apply(values, (series) => fast(series, series.lagged(1, 0)))).toEqual(expected);
    }),
  );
});
