import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { seededRandom } from '@rangecast/kernels';
import { runCli, scratchFolder } from '@rangecast/testing';
import { candlesAsCsv, walkCandles } from '@rangecast/testing/candles';
import { beforeAll, describe, expect, test } from 'vitest';

const csv = candlesAsCsv(walkCandles(3000, seededRandom(1)));

function saved(name, contents) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, contents);
  return path;
}

const file = saved('candles.csv', csv);
const commandIn =
  (home) =>
  (...args) =>
    runCli([...args, '--home', home]);

test('DEMO trains and forecasts, and says that it is simulated', async () => {
  const rangecast = commandIn(scratchFolder());
  for (const command of ['train', 'predict']) {
    const { status, stdout } = await rangecast(command, 'DEMO');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^DEMO.*simulated[^]*position 6h/);
  }
});

test('--json prints a line a symbol, and the same files come out at any thread count', async () => {
  const checksums = async (threads) => {
    const { stdout } = await commandIn(scratchFolder())(
      'train',
      'a',
      'B',
      '--file',
      file,
      '--recipe',
      'standard',
      '--threads',
      threads,
      '--json',
    );
    const lines = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.map(({ symbol }) => symbol)).toEqual(['A', 'B']);
    expect(Object.keys(lines[0].timings_ms)).toEqual(['load', 'features', 'fit', 'save', 'total']);
    return lines.map(({ horizons }) => Object.values(horizons).map(({ artifacts }) => artifacts));
  };
  expect(await checksums('3')).toEqual(await checksums('1'));
});

test('a rejected model has its own exit status, and is not served', async () => {
  const home = scratchFolder();
  writeFileSync(join(home, 'rangecast.config.json'), '{"thresholds": {"high_mae": 1e-9}}');
  expect(await commandIn(home)('train', 'X', '--file', file)).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('Rejected swing: high_mae'),
  });
  expect(await commandIn(home)('predict', 'X', '--file', file)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('was rejected'),
  });
});

test('features writes a row for each candle past the warm-up, with empty unknown targets', async () => {
  const out = join(scratchFolder(), 'rows.csv');
  await commandIn(scratchFolder())('features', '--file', file, '--out', out);
  const [header, ...rows] = readFileSync(out, 'utf8').trimEnd().split('\n');
  expect(header).toMatch(/^time,volatility_5,.*,scalping_high,scalping_low,.*,position_low$/);
  expect(rows).toHaveLength(2950);
  expect(rows[0]).toMatch(/^2024-01-01T04:10:00(\.000)?Z,.*\d$/);
  expect(rows.at(-1)).toMatch(/\d,{8}$/);
});

test('backtest writes its forecasts, scores and report', async () => {
  const folder = scratchFolder();
  const [out, summary, report] = ['out.csv', 'summary.csv', 'new/report.html'].map((name) =>
    join(folder, name),
  );
  const { stdout } = await commandIn(folder)(
    'backtest',
    'X',
    '--file',
    file,
    '--out',
    out,
    '--summary',
    summary,
    '--report',
    report,
  );
  expect(stdout).toMatch(/skill over ATR[^]*2024-01/);
  expect(readFileSync(out, 'utf8')).toMatch(
    /^time,horizon,side,actual,forecast,lower,upper\n2024-\S+Z,scalping,high,/,
  );
  expect(readFileSync(summary, 'utf8')).toMatch(
    /^horizon,side,month,forecasts,rejection_rate,mae,mae_ci_low/,
  );
  expect(readFileSync(report, 'utf8')).toContain('<h1>Backtest of X</h1>');
});

test('tune says when the data is too short', async () => {
  const { stdout } = await commandIn(scratchFolder())('tune', 'X', '--file', file, '--samples', '500');
  expect(stdout).toContain('scalping, 0 candidates: Too little data to tell candidates apart');
});

describe('bad input', () => {
  const home = scratchFolder();
  const models = () => readdirSync(join(home, 'trained_models'), { recursive: true }).sort();
  const lines = csv.split('\n');
  let before;
  beforeAll(async () => {
    await commandIn(home)('train', 'X', '--file', file);
    before = models();
  });

  test.each([
    ['a missing file', ['X', '--file', 'absent.csv'], /absent\.csv/],
    [
      'a truncated gzip',
      ['X', '--file', saved('cut.csv.gz', gzipSync(csv).subarray(0, 50_000))],
      /cut\.csv\.gz.*(truncated|cut short)/,
    ],
    [
      'a high below the low',
      ['X', '--file', saved('bad.csv', lines.with(7, '1704069000000,100,99,101,100,1').join('\n'))],
      /line 8.*high/,
    ],
    [
      '50 candles',
      ['X', '--file', saved('short.csv', lines.slice(0, 51).join('\n'))],
      /Insufficient data: X has 50 closed candles/,
    ],
    ['99 samples', ['X', '--file', file, '--samples', '99'], /samples 99.*100/],
    ['an unknown horizon', ['X', '--file', file, '--horizon', 'week'], /Unknown horizon "week"/],
    ['a path as a symbol', ['../../escape', '--file', file], /Invalid symbols.*escape/],
  ])('%s gives one line, and leaves the models alone', async (_, args, cause) => {
    const { status, stdout, stderr } = await commandIn(home)('train', ...args);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/^error: [^\n]+\n$/);
    expect(stderr).toMatch(cause);
    expect(models()).toEqual(before);
    expect(existsSync(join(home, '../ESCAPE'))).toBe(false);
  });
});
