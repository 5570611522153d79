import { classify, fitClassifier, takeRows } from '@rangecast/classifiers';
import { inlineExecutor } from '@rangecast/compute';
import { createPool } from '@rangecast/compute/pool';
import { forwardFolds, stratifiedFolds } from '@rangecast/evaluation/search';
import { distFolder, gaussian, seededRandom } from '@rangecast/kernels';
import { hasPeers, runPeer } from '@rangecast/testing';
import { describe, expect, it } from 'vitest';
import { gridCells } from './grids.ts';
import { GRIDS, searchClassifier } from './index.ts';

/** Three noisy rings. */
function rings(count) {
  const random = seededRandom(1);
  const columns = [0, 1, 2, 3].map(() => Float64Array.from({ length: count }, () => gaussian(random)));
  const radius = (row) => Math.hypot(columns[0][row], columns[1][row]) + 0.2 * gaussian(random);
  return {
    data: { columns },
    labels: Int32Array.from(
      { length: count },
      (_, row) => Math.min(2, Math.floor(Math.abs(radius(row)) / 0.8)) - 1,
    ),
  };
}

const { data, labels } = rings(600);
const folds = stratifiedFolds(labels);
const part = (rows) => ({ data: takeRows(data, rows), labels: rows.map((row) => labels[row]) });

function recording(inputs) {
  return {
    ...inlineExecutor,
    run: (task, input, options) => (inputs.push(input), inlineExecutor.run(task, input, options)),
  };
}

describe('the search', () => {
  it("has the thesis's grids", () => {
    expect(['svm', 'mlp', 'forest'].map((kind) => gridCells(GRIDS[kind]).length)).toEqual([36, 60, 60]);
  });

  it("scores the forest's 60 cells from two fits a fold, as separate fits would", async () => {
    const inputs = [];
    const request = { kind: 'forest', data, labels, folds: folds.slice(0, 1), strategy: 'full', seed: 3 };
    const { cells, score } = await searchClassifier(request, recording(inputs));
    expect(inputs).toHaveLength(2);
    expect(score).toBe(Math.max(...cells.map((cell) => cell.score)));
    const [train, validation] = [part(folds[0].train), part(folds[0].validation)];
    for (const cell of [cells[0], cells[27], cells[59]]) {
      const predicted = classify(
        fitClassifier('forest', train.data, train.labels, cell.params),
        validation.data,
      );
      const recalls = [-1, 0, 1].map((label) => {
        const calls = predicted.filter((_, row) => validation.labels[row] === label);
        return calls.filter((call) => call === label).length / calls.length;
      });
      expect(cell.params.random_state).toBe(3);
      expect(cell.score).toBeCloseTo((recalls[0] + recalls[1] + recalls[2]) / 3, 12);
    }
  });

  it.skipIf(!hasPeers)("gives GridSearchCV's scores for the SVM", async () => {
    const grid = { C: [0.1, 10, 500], gamma: [0.1, 1, 10] };
    const train = { columns: data.columns.map((column) => [...column]), labels: [...labels] };
    const [peer] = runPeer('classifiers.py', { train, jobs: [{ job: 'grid_search', kind: 'svm', grid }] });
    const { cells } = await searchClassifier(
      { kind: 'svm', data, labels, folds, grid, strategy: 'full' },
      inlineExecutor,
    );
    // One row on a boundary moves a score by about 0.002.
    cells.forEach(({ score }, place) => expect(Math.abs(score - peer.scores[place])).toBeLessThan(0.005));
  });

  it('halves to a winner near the full one, on fewer rows', async () => {
    const many = rings(2500);
    const grid = { C: [0.1, 1, 10, 100], gamma: [0.1, 1, 10, 100] };
    const request = { kind: 'svm', ...many, folds: stratifiedFolds(many.labels), grid };
    const [halvingInputs, fullInputs] = [[], []];
    const halving = await searchClassifier(request, recording(halvingInputs));
    const full = await searchClassifier({ ...request, strategy: 'full' }, recording(fullInputs));
    const spent = (inputs) =>
      inputs.reduce((sum, { variants, train_rows }) => sum + variants.length * train_rows, 0);
    const winner = full.cells.find(({ params }) => JSON.stringify(params) === JSON.stringify(halving.params));
    expect(full.score - winner.score).toBeLessThan(0.01);
    expect(spent(halvingInputs)).toBeLessThan(spent(fullInputs) / 2);
  });

  it('gives the same result on threads, and from folds that carry their own rows', async () => {
    const forward = forwardFolds(600, 3, 5);
    const grid = { solver: ['adam', 'lbfgs'], hidden_layer_sizes: [[3], [5, 10]], max_iter: [20] };
    const seen = [];
    const onProgress = (fraction) => seen.push(fraction);
    const inline = await searchClassifier(
      { kind: 'mlp', data, labels, folds: forward, grid },
      inlineExecutor,
      { onProgress },
    );
    const own = forward.map(({ train, validation }) => ({
      train: part(train),
      validation: part(validation),
    }));
    const pool = createPool({ workerFile: new URL('worker.js', distFolder), threads: 2 });
    expect(
      await searchClassifier({ kind: 'mlp', folds: own, grid }, pool).finally(() => pool.close()),
    ).toEqual(inline);
    expect(seen).toEqual(seen.toSorted((left, right) => left - right));
    expect(seen.at(-1)).toBe(1);
  });

  it('scores a fold that trains on one class at chance', async () => {
    const oneClass = [
      { train: folds[0].train.filter((row) => labels[row] === 0), validation: folds[0].validation },
    ];
    const { score } = await searchClassifier(
      { kind: 'boost', data, labels, folds: oneClass },
      inlineExecutor,
    );
    expect(score).toBeCloseTo(1 / 3);
  });

  it('starts no more tasks once cancelled', async () => {
    const [inputs, control] = [[], new AbortController()];
    const options = { signal: control.signal, onProgress: () => control.abort() };
    await expect(
      searchClassifier({ kind: 'mlp', data, labels, folds }, recording(inputs), options),
    ).rejects.toMatchObject({ code: 'cancelled' });
    expect(inputs.length).toBeLessThan(3);
  });

  it.each([
    [{ folds: [] }, /no folds/],
    [{ folds: forwardFolds(700) }, /names row 600/],
    [{ strategy: 'random' }, /strategy "random"/],
    [{ grid: { C: [] } }, /grid.C/],
    [{ grid: { C: [-1] } }, /C -1/],
    [{ grid: { C: Array(200).fill(1), gamma: Array(200).fill(1) } }, /40000 cells/],
  ])('refuses a bad request %#', async (change, message) => {
    await expect(
      searchClassifier({ kind: 'svm', data, labels, folds, ...change }, inlineExecutor),
    ).rejects.toThrow(message);
  });
});
