import { describe, expect, it } from 'vitest';
import { classify, classifyVariants, fitClassifier, parseParams } from '../index.ts';
import { agreement, rowsOf, spiral } from '../rows.fixture.ts';
import { classPairs, coefficientRow } from './pairs.ts';

/** Each pair's decision function in plain doubles, and each support vector's weight in it. */
function naiveMachines(model) {
  const vectors = rowsOf({ columns: model.support_vectors });
  const codes = model.vectors_per_class.flatMap((count, code) => Array(count).fill(code));
  return classPairs(model.classes.length).map(([first, second], pair) => {
    const weights = codes.map((code, index) =>
      code === first || code === second
        ? model.coefficients[coefficientRow(code, first + second - code) * codes.length + index]
        : 0,
    );
    const kernel = (left, right) =>
      Math.exp(-model.gamma * left.reduce((sum, value, at) => sum + (value - right[at]) ** 2, 0));
    const decide = (row) =>
      vectors.reduce(
        (sum, vector, index) => sum + weights[index] * kernel(vector, row),
        model.intercepts[pair],
      );
    return {
      first,
      second,
      decide,
      weights,
      weightOf: new Map(vectors.map((vector, index) => [vector.join(), weights[index]])),
    };
  });
}

describe('the SVM', () => {
  it.each([
    [0.1, 0.1],
    [1, 1],
    [10, 10],
    [100, 0.1],
    [1, 1000],
  ])('meets the optimality conditions at C %d, gamma %d', (C, gamma) => {
    const { data, labels } = spiral(901);
    const model = fitClassifier('svm', data, labels, { C, gamma });
    // The tolerance, plus the kernel's rounding, which the weights multiply.
    const slack = 1e-3 + 3e-5 * C;
    for (const { first, second, decide, weights, weightOf } of naiveMachines(model)) {
      expect(Math.abs(weights.reduce((sum, weight) => sum + weight))).toBeLessThan(1e-5 * C);
      let worst = 0;
      rowsOf(data).forEach((row, index) => {
        const sign = { [model.classes[first]]: 1, [model.classes[second]]: -1 }[labels[index]];
        if (!sign) return;
        const multiplier = sign * (weightOf.get(row.join()) ?? 0);
        const margin = sign * decide(row);
        worst = Math.max(worst, -multiplier, multiplier - Math.fround(C));
        if (multiplier < Math.fround(C)) worst = Math.max(worst, 1 - margin);
        if (multiplier > 0) worst = Math.max(worst, margin - 1);
      });
      expect(worst).toBeLessThan(slack);
    }
  });

  it.each([[[3, 7]], [[-1, 0, 1]], [[0, 1, 2, 3, 4]]])(
    'votes as plain arithmetic does among classes %j',
    (classes) => {
      const { data, labels } = spiral(300, { classes });
      const test = spiral(203, { seed: 2 }).data;
      const model = fitClassifier('svm', data, labels, { C: 10, gamma: 2 });
      const machines = naiveMachines(model);
      const expected = rowsOf(test).map((row) => {
        const votes = classes.map(() => 0);
        for (const { first, second, decide } of machines) votes[decide(row) > 0 ? first : second]++;
        return classes[votes.indexOf(Math.max(...votes))];
      });
      expect([...classify(model, test)]).toEqual(expected);
    },
  );

  it('gives the same answers from warm starts, in any order of C', () => {
    const train = spiral(600);
    const test = spiral(1000, { seed: 2 }).data;
    const variants = [100, 0.1, 10, 1].map((C) => parseParams('svm', { C, gamma: 0.5 }));
    classifyVariants('svm', train, variants, test).forEach((labels, index) => {
      const alone = classify(fitClassifier('svm', train.data, train.labels, variants[index]), test);
      expect(agreement(labels, alone)).toBeGreaterThan(0.995);
    });
  });

  it('tells a hundred classes apart, over several batches of rows', () => {
    const labels = Int32Array.from({ length: 1000 }, (_, row) => row % 100);
    const data = { columns: [Float64Array.from(labels)] };
    const model = fitClassifier(
      'svm',
      { columns: [data.columns[0].subarray(0, 100)] },
      labels.subarray(0, 100),
      { gamma: 1 },
    );
    expect(classify(model, data)).toEqual(labels);
  });

  it('is not disturbed by columns far from zero', () => {
    const [train, test] = [spiral(400), spiral(400, { seed: 2 })];
    const moved = ({ data }) => ({
      columns: data.columns.map((column) => column.map((value) => value + 1e8)),
    });
    const near = classify(fitClassifier('svm', train.data, train.labels), test.data);
    const far = classify(fitClassifier('svm', moved(train), train.labels), moved(test));
    expect(agreement(near, far)).toBeGreaterThan(0.995);
  });

  it('settles on equal rows with different labels', () => {
    const data = { columns: [Float64Array.from({ length: 600 }, (_, row) => row % 2)] };
    const labels = Int32Array.from(data.columns[0], (value, row) => (row % 5 === 0 ? 1 - value : value));
    const model = fitClassifier('svm', data, labels, { C: 1000 });
    expect([...classify(model, { columns: [Float64Array.of(0, 1)] })]).toEqual([0, 1]);
  });
});
