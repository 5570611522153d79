import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseOptions } from '@rangecast/errors';
import { scratchFolder } from '@rangecast/testing';
import { mean, range } from 'd3-array';
import { describe, expect, it } from 'vitest';
import { planStudy, studyReport, studyRequestSchema } from './index.ts';
import { StudyProgress } from './progress.ts';
import { studyOf, tickFile, walk } from './ticks.fixture.ts';

const TRENDING = walk(40_000, { momentum: 0.5 });

describe('the forward protocol', () => {
  it('finds no skill in the direction of a random walk, where the thesis protocol seems to', async () => {
    const request = { model: 'svm', params: { C: 10, gamma: 10 }, protocol: ['forward', 'thesis'] };
    const studies = await Promise.all(range(12).map((seed) => studyOf(walk(30_000, { seed }), request)));
    const [forward, thesis] = [0, 1].map((place) => studies.map(({ results }) => results[place]));
    // One walk's direction varies by 0.033 about the truth, so 0.025 is 2.6 standard errors of this mean.
    expect(Math.abs(mean(forward, ({ direction }) => direction.mean) - 0.5)).toBeLessThan(0.025);
    expect(forward.filter(({ direction }) => direction.interval?.[0] > 0.5).length).toBeLessThan(3);
    expect(forward.filter(({ pips }) => pips.interval?.[0] > 0)).toEqual([]);
    expect(mean(thesis, ({ direction }) => direction.mean)).toBeGreaterThan(0.58);
  });

  it('finds direction where there is some, which activity alone cannot', async () => {
    const [result] = (await studyOf(TRENDING)).results;
    expect(result.direction.interval[0]).toBeGreaterThan(0.6);
    expect(result.balanced_accuracy).toBeGreaterThan(result.baselines.activity.balanced_accuracy + 0.05);
    expect(result.baselines.majority.balanced_accuracy).toBeCloseTo(1 / 3);
  });

  it('trains on the same rows, and picks the same winner, whatever the test period holds', async () => {
    const ticks = TRENDING.slice(0, 10_000);
    const cut = ticks[0][0] + 0.8 * (ticks.at(-1)[0] - ticks[0][0]);
    const mirrored = ticks.map((tick) =>
      tick[0] < cut ? tick : [tick[0], 3 - tick[2], 3 - tick[1], 9 * tick[3], tick[4]],
    );
    const [first, second] = await Promise.all(
      [ticks, mirrored].map(async (quotes) => {
        const exportRows = scratchFolder();
        const { results } = await studyOf(
          quotes,
          { model: ['boost', 'svm'], params: undefined },
          { exportRows },
        );
        const [train, test] = ['train', 'test'].map((name) =>
          readFileSync(join(exportRows, `${name}.csv`), 'utf8'),
        );
        return {
          train,
          test,
          choices: results.map(({ params, validation_score, is_winner }) => ({
            params,
            validation_score,
            is_winner,
          })),
        };
      }),
    );
    expect(first.train === second.train).toBe(true);
    expect(first.test === second.test).toBe(false);
    expect(first.choices).toEqual(second.choices);
    const best = Math.max(...first.choices.map(({ validation_score }) => validation_score));
    expect(first.choices.filter(({ is_winner }) => is_winner)).toMatchObject([{ validation_score: best }]);
  });
});

describe('awkward ticks', () => {
  const ticks = TRENDING.slice(0, 15_000);

  it('leaves out crossed quotes, and says so', async () => {
    const crossed = ticks.flatMap((tick, row) =>
      row % 1000 === 500 ? [tick, [tick[0], 1.3, 1.2, 1, 1]] : [tick],
    );
    const [clean, dirty] = [await studyOf(ticks), await studyOf(crossed)];
    expect(dirty.warnings.join()).toMatch(/15 rows with the bid above the ask/);
    expect(dirty.results[0].confusion).toEqual(clean.results[0].confusion);
  });

  it('sorts time that runs backward, and says so', async () => {
    const study = await studyOf([
      ...ticks.slice(0, 100),
      ticks[200],
      ...ticks.slice(100, 200),
      ...ticks.slice(201),
    ]);
    expect(study.warnings.join()).toMatch(/Sorted/);
    expect(study.results[0].confusion).toEqual((await studyOf(ticks)).results[0].confusion);
  });

  it('does without volumes, and says so', async () => {
    const study = await studyOf(ticks.map((tick) => tick.slice(0, 3)));
    expect(study.data.features).toHaveLength(13);
    expect(study.warnings.join()).toMatch(/no volumes/);
    expect(studyReport(study)).not.toMatch(/NaN|undefined/);
  });

  it('names a class that has no rows', async () => {
    await expect(studyOf(walk(5000, { spread: 500 }))).rejects.toThrow(
      /Class -1 \(down\) has 0 of the \d+ training rows/,
    );
  });

  it('skips a setting with too few bars and keeps the rest', async () => {
    const { results, skipped } = await studyOf(ticks, { bar: [600, 5], ahead: undefined });
    expect(results.map(({ ahead_s }) => ahead_s)).toEqual([25, 10, 5]);
    expect(skipped[0]).toMatchObject({ bar_s: 600, reason: expect.stringContaining('needs 106 bars') });
  });
});

describe('outputs', () => {
  it('exports each setting and protocol to a folder of its own', async () => {
    const exportRows = scratchFolder();
    const { results } = await studyOf(
      TRENDING,
      { protocol: ['forward', 'thesis'], features: 11 },
      { exportRows },
    );
    expect(readdirSync(exportRows)).toEqual(['5s-25s-forward', '5s-25s-thesis']);
    const [header, ...lines] = readFileSync(join(exportRows, '5s-25s-thesis/test.csv'), 'utf8')
      .trim()
      .split('\n');
    expect(header).toBe(
      `${Array.from({ length: results[1].components }, (_, place) => `pc${place + 1}`)},label`,
    );
    expect(lines).toHaveLength(results[1].rows.test);
  });

  it('reports from plain JSON, with the published figure and the cap, and keeps a file name as text', async () => {
    const request = { file: [tickFile(TRENDING, '<b>&.csv')], model: 'svm', params: {}, svm_rows: 600 };
    const study = await studyOf(TRENDING, request);
    expect(JSON.parse(JSON.stringify(study))).toEqual(study);
    expect(study.results[0].rows).toMatchObject({ cap: 600 });
    const html = studyReport(study);
    for (const text of ['0.708', 'at most 600 rows', '&lt;b&gt;&amp;.csv']) expect(html).toContain(text);
    expect(html).not.toMatch(/<b>|NaN|undefined|https?:/);
  });

  it('stops when cancelled, and saves nothing', async () => {
    const [stop, home] = [new AbortController(), scratchFolder()];
    const onProgress = (fraction) => fraction > 0 && stop.abort();
    const running = studyOf(TRENDING, { symbol: 'X', save: true }, { home, signal: stop.signal, onProgress });
    await expect(running).rejects.toMatchObject({ code: 'cancelled' });
    expect(readdirSync(home)).toEqual([]);
  });

  it('estimates the time left from the pace so far', () => {
    let [now, last] = [0, undefined];
    const progress = new StudyProgress(
      (...report) => (last = report),
      () => now,
    );
    const [small] = [progress.add('small', 1), progress.add('large', 3)];
    now = 60_000;
    small(1);
    expect(last).toEqual([0.25, 'about 3 min left; small']);
  });
});

describe('planStudy', () => {
  const plan = (request) => planStudy(parseOptions(studyRequestSchema, { file: ['ticks.csv'], ...request }));

  it("defaults to the thesis's 12 settings, and takes the model from the params", () => {
    expect(plan({}).settings).toHaveLength(12);
    expect(plan({ params: { C: 10 } }).models).toEqual(['svm']);
    expect(plan({ bar: 0.1, ahead: 0.3 }).settings).toEqual([{ bar_s: 0.1, ahead_s: 0.3 }]);
  });

  it.each([
    [{ bar: 60, ahead: 5 }, /5 s ahead is not a whole number of bars of 60 s/],
    [{ params: { max_depth: 3 } }, /--model: forest, boost/],
    [{ model: 'svm', params: { c: 1 } }, /params of svm.*"c"/],
    [{ save: true }, /belongs to a symbol/],
    [{ save: true, symbol: 'X', protocol: 'thesis' }, /Only the forward protocol/],
    [{ file: undefined }, /No ticks were named/],
  ])('refuses %j', (request, message) => expect(() => plan(request)).toThrow(message));
});
