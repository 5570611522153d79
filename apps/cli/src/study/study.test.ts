import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, scratchFolder } from '@rangecast/testing';
import { describe, expect, it } from 'vitest';

const DEMO = ['DEMO', '--from', '2025-01-06', '--to', '2025-01-08', '--bar', '60', '--ahead', '120'];

describe('rangecast study', () => {
  it('prints JSON, writes the report and the rows, records a run, and saves a model that classifies', async () => {
    const home = scratchFolder();
    const outputs = ['--out', join(home, 'new/report.html'), '--export-rows', join(home, 'rows'), '--save'];
    const { stdout, status } = await runCli([
      'study',
      ...DEMO,
      '--params',
      '{"C":1}',
      ...outputs,
      '--home',
      home,
      '--json',
    ]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout).results).toMatchObject([
      {
        bar_s: 60,
        ahead_s: 120,
        model: 'svm',
        protocol: 'forward',
        params: { C: 1 },
        accuracy: expect.any(Number),
        balanced_accuracy: expect.any(Number),
        timings_ms: { fit: expect.any(Number) },
      },
    ]);
    expect(readFileSync(join(home, 'new/report.html'), 'utf8')).toContain('Microstructure study of DEMO');
    expect(readdirSync(join(home, 'rows'))).toEqual(['test.csv', 'train.csv']);
    expect(readdirSync(join(home, 'runs')).join()).toContain('study');

    const called = await runCli([
      'classify',
      'DEMO',
      '--from',
      '2025-01-09',
      '--to',
      '2025-01-10',
      '--last',
      '3',
      '--home',
      home,
    ]);
    expect(called.stdout.match(/^2025-01-09T23:5\d:00.000Z .* (up|down|neither)$/gm)).toHaveLength(3);
    expect((await runCli(['models', 'list', '--home', home])).stdout).toMatch(
      /svm .* balanced accuracy 0\.\d/,
    );
    expect((await runCli(['models', 'verify', '--home', home])).stdout).toContain('ONNX files compared: 1');
  });

  it('gives the same results on one thread as on two', async () => {
    const results = async (threads) => {
      const args = ['study', ...DEMO, '--model', 'boost', '--protocol', 'both', '--threads', threads];
      return (await runCli([...args, '--home', scratchFolder()])).stdout;
    };
    const text = await results('1');
    expect(text).toMatch(/forward +boost.*\n.*thesis +boost/);
    expect(await results('2')).toBe(text);
  });

  it.each([
    [['--params', '{C:1}'], /--params is not JSON/],
    [['--model', 'knn'], /Invalid model.*"knn"/],
    [['--bar', '0'], /Invalid bar/],
    [['--out', 'report.pdf'], /\.html or \.json/],
  ])('refuses %j in one line, before any run', async (args, message) => {
    const home = scratchFolder();
    const { status, stderr } = await runCli(['study', ...DEMO, ...args, '--home', home]);
    expect([status, stderr.trim().split('\n').length, existsSync(join(home, 'runs'))]).toEqual([1, 1, false]);
    expect(stderr).toMatch(message);
  });
});
