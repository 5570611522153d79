import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, scratchFolder } from '@rangecast/testing';
import { strFromU8, unzipSync } from 'fflate';
import { beforeAll, describe, expect, it } from 'vitest';
import { classifyRequestSchema, classifyTicks } from './index.ts';
import { studyOf, surroundings, tickFile, walk } from './ticks.fixture.ts';

const TICKS = walk(20_000, { momentum: 0.5 });
let home, study;

const classify = (ticks, request = {}) =>
  classifyTicks(
    classifyRequestSchema.parse({ symbol: 'X', file: [tickFile(ticks)], ...request }),
    surroundings({ home }),
  );

beforeAll(async () => {
  home = scratchFolder();
  study = await studyOf(
    TICKS,
    { symbol: 'x', save: true, bar: [5, 10], ahead: 20, protocol: ['thesis', 'forward'] },
    { home },
  );
});

describe('a saved classifier', () => {
  it('is the forward winner of its setting, and repeats the calls of its test', async () => {
    expect(study.saved.map(({ slot }) => slot)).toEqual(['study-5s-20s', 'study-10s-20s']);
    const tested = study.results.find(({ protocol }) => protocol === 'forward');
    const { classifications, warnings } = await classify(TICKS, { bar: 5, last: tested.rows.test + 4 });
    const labels = classifications[0].calls.slice(0, -4).map(({ label }) => label);
    const called = [-1, 0, 1].map((label) => labels.filter((call) => call === label).length);
    expect(called).toEqual(
      [0, 1, 2].map((column) => tested.confusion.reduce((sum, row) => sum + row[column], 0)),
    );
    expect(classifications[0].metrics.balanced_accuracy).toBe(tested.balanced_accuracy);
    expect(warnings).toEqual([]);
  });

  it('gives the same answer from the last few ticks as from all', async () => {
    const [all, few] = [
      await classify(TICKS, { last: 20 }),
      await classify(TICKS.slice(-5000), { last: 20 }),
    ];
    expect(few.classifications).toHaveLength(2);
    expect(few.classifications).toEqual(all.classifications);
  });

  it('gives the same answer from the hours that it needs of a source as from days', async () => {
    const [to, demo] = ['2025-01-08', { symbol: 'DEMO', last: 30 }];
    await studyOf(TICKS, { symbol: 'DEMO', save: true }, { home });
    const [hours, days] = await Promise.all(
      [undefined, '2025-01-06'].map((from) => classify(TICKS, { ...demo, file: undefined, from, to })),
    );
    expect(hours.classifications[0].calls).toHaveLength(30);
    expect(hours).toEqual(days);
  });

  it('falls back on old stored ticks when no recent ones can be had, and says so', async () => {
    await runCli(['data', 'import', 'X', '--file', tickFile(TICKS), '--home', home]);
    const stored = await classify(TICKS, { file: undefined });
    expect(stored.classifications).toEqual((await classify(TICKS)).classifications);
    expect(stored.warnings).toEqual([expect.stringMatching(/newest are from 2024-01-01/)]);
  });

  it('makes the same calls from its ONNX export', async () => {
    const [own, onnx] = [
      await classify(TICKS, { last: 500 }),
      await classify(TICKS, { last: 500, runtime: 'onnx' }),
    ];
    expect(onnx).toEqual(own);
    await expect(classify(TICKS, { runtime: 'tfjs' })).rejects.toThrow(/only an mlp/);
  });

  it('comes with a TensorFlow.js model when it is an MLP', async () => {
    await studyOf(
      TICKS,
      { symbol: 'M', save: true, model: 'mlp', params: { hidden_layer_sizes: [5] } },
      { home },
    );
    const files = unzipSync(readFileSync(join(home, 'trained_models/M/study-5s-25s/tfjs_v1.0.0.zip')));
    const [{ paths, weights }] = JSON.parse(strFromU8(files['model.json'])).weightsManifest;
    expect(Object.keys(files)).toEqual(['model.json', ...paths]);
    expect(weights[0].shape[0]).toBe(20);
  });

  it('makes no call from an earlier session when the newest is too short', async () => {
    const reopened = [...TICKS, ...TICKS.slice(0, 50).map(([time, ...quote]) => [time + 1e9, ...quote])];
    await expect(classify(reopened)).rejects.toThrow(
      /newest session has \d+ closed bars of 5 s, and a call needs 101/,
    );
  });

  it('says which classifiers lack the bars for a call', async () => {
    const { classifications, unavailable } = await classify(
      TICKS.filter(([time]) => time > TICKS.at(-1)[0] - 700_000),
    );
    expect([classifications[0].slot, ...Object.keys(unavailable)]).toEqual(['study-5s-20s', 'study-10s-20s']);
  });

  it('refuses ticks without the volumes it needs, and an unknown symbol', async () => {
    await expect(classify(TICKS.map((tick) => tick.slice(0, 3)))).rejects.toMatchObject({
      code: 'feature_mismatch',
    });
    await expect(classify(TICKS, { symbol: 'Y' })).rejects.toMatchObject({ code: 'not_trained' });
  });

  it('warns of volumes in another unit, and of bars that it was trained on', async () => {
    const inUnits = TICKS.slice(0, 5000).map(([time, bid, ask, ...volumes]) => [
      time,
      bid,
      ask,
      ...volumes.map((volume) => 1e6 * volume),
    ]);
    const { warnings } = await classify(inUnits, { bar: 5 });
    expect(warnings).toEqual([
      expect.stringMatching(/trained on/),
      expect.stringMatching(/bid_volume_5.* far outside/),
    ]);
  });
});
