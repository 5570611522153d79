import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Series, SeriesProgram } from './index.ts';

const numbers = fc.array(
  fc.integer({ min: -500, max: 500 }).map((n) => n / 7),
  { minLength: 1, maxLength: 150, size: 'max' },
);
const windows = fc.integer({ min: 1, max: 70 });
const inputOf = () =>
  Series.input((values, data, from) => values.set(data.slice(from, from + values.length)));

function apply(values, operation, first = 0) {
  const column = new Float64Array(values.length - first);
  new SeriesProgram([operation(inputOf())]).run(values, first, [column]);
  return Array.from(column);
}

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
  ['over a constant', (a) => a.over(3), (a) => a / 3],
  ['floor', (a) => a.floor(), Math.floor],
  [
    'a weighted sum',
    (a, b) => Series.weightedSum([a, b, a], [2, 3, 4], 5),
    (a, b) => 5 + 2 * a + 3 * b + 4 * a,
  ],
  ['sqrt', (a) => a.sqrt(), (a) => Math.sqrt(Math.max(0, a))],
])('%s works row by row', (_, fast, naive) => {
  fc.assert(
    fc.property(numbers, (values) => {
      const expected = values.map((value, row) => naive(value, values[row - 1]));
      expect(apply(values, (series) => fast(series, series.lagged(1)), 1)).toEqual(expected.slice(1));
    }),
  );
});

test('a look-up is linear between the entries', () =>
  expect(apply([0, 0.5, 1.25], (series) => series.lookedUp(Float64Array.of(1, 3, 11)))).toEqual([1, 2, 5]));

test('a row has the same bits whichever row a run starts at, across blocks', () => {
  const values = Array.from({ length: 7000 }, (_, row) => Math.sin(row));
  const formula = (series) => series.mean(97, 0.9).lagged(2500).highest(30).plus(series.mean(864));
  const whole = apply(values, formula);
  for (const first of [1, 700, 2600, 6999]) expect(apply(values, formula, first)).toEqual(whole.slice(first));
});

test('a run names the float32 columns that are not all finite', () => {
  const input = inputOf();
  const program = new SeriesProgram([input, input.lagged(1), input.times(1e38)]);
  for (const rows of [2, 4, 9]) {
    const columns = [0, 1, 2].map(() => new Float32Array(rows));
    const values = Array.from({ length: rows }, (_, row) => (row === rows - 1 ? 7 : 1));
    expect([...program.run(values, 0, columns)]).toEqual(columns.slice(1));
  }
});
