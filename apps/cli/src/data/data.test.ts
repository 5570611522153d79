import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadCandles } from '@rangecast/market-data';
import { runCli, scratchFolder } from '@rangecast/testing';
import { startArchive, startBinance } from '@rangecast/testing/exchange';
import { expect, onTestFinished, test } from 'vitest';

const PERIOD = ['--from', '2024-01-01', '--to', '2024-02-02'];

function inNewHome(env = {}) {
  const home = scratchFolder();
  const data = (...args) => runCli(['data', ...args, '--home', home], env);
  return { data, path: (name) => join(home, name) };
}

test('convert, import, list and check agree with one another', async () => {
  const { data, path } = inNewHome();
  expect((await data('convert', 'DEMO', ...PERIOD, '--out', path('demo.arrow'))).stdout).toMatch(
    /9,216 candles of 5m.*simulated/,
  );
  expect((await data('import', 'mine', '--file', path('demo.arrow'))).stdout).toContain('9,216 new');
  expect((await data('list')).stdout).toMatch(/MINE +file +5m +9,216 +2024-01-01T00:00/);
  expect(JSON.parse((await data('check', 'MINE', '--json')).stdout)).toMatchObject({
    ok: true,
    rows: 9216,
    findings: { gaps: { count: 0 } },
  });
  await data('convert', 'MINE', '--out', path('stored.csv'));
  await data('convert', '--file', path('demo.arrow'), '--out', path('direct.csv'));
  const text = readFileSync(path('stored.csv'), 'utf8');
  expect(text).toMatch(/^time,open,high,low,close,volume\n2024-01-01T00:00:00.000Z,/);
  expect(text === readFileSync(path('direct.csv'), 'utf8')).toBe(true);
});

test('download fills the store, and goes on past a symbol that fails', async () => {
  const { candles } = await loadCandles({ symbol: 'DEMO', home: '', from: '2024-01-01', to: '2024-02-02' });
  const servers = [
    await startBinance({ candles: { BTCUSDT: candles } }),
    await startArchive({ candles: { BTCUSDT: candles } }),
  ];
  onTestFinished(() => Promise.all(servers.map((server) => server.close())));
  const { data } = inNewHome({
    RANGECAST_BINANCE_URL: servers[0].url,
    RANGECAST_BINANCE_ARCHIVE_URL: servers[1].url,
  });
  const { status, stdout } = await data('download', 'NOPE', 'btcusdt', ...PERIOD, '--json');
  expect(status).toBe(1);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { symbol: 'NOPE', error: { code: 'unknown_symbol' } },
    { symbol: 'BTCUSDT', added: 9216 },
  ]);
});

test('a bad row fails check with its line, and convert with one line that names the option', async () => {
  const { data, path } = inNewHome();
  writeFileSync(
    path('bad.csv'),
    'Date;Open;High;Low;Close\n01/02/2024 02:00;1,5;2;1;2\n01/02/2024 02:05;2;1;2;2\n',
  );
  const file = ['--file', path('bad.csv'), '--date-order', 'dmy', '--timezone', 'UTC+2'];
  expect(await data('check', ...file)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('bad.csv line 3: high 1 is below low 2'),
  });
  const convert = (...options) => data('convert', ...file, '--out', path('out.csv'), ...options);
  expect(await convert()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: bad.csv line 3.*--skip-invalid.*\n$/),
  });
  expect((await convert('--skip-invalid')).stdout).toContain('read as UTC+2');
  expect(readFileSync(path('out.csv'), 'utf8')).toBe(
    'time,open,high,low,close,volume\n2024-02-01T00:00:00.000Z,1.5,2,1,2,\n',
  );
});

test.each([
  [['import', '../x', '--file', 'a.csv'], 'Invalid symbol'],
  [['check', '--file', 'a.csv', '--timezone', 'Mars/Olympus'], 'Invalid timezone'],
  [['check'], 'No data was named'],
])('%j is refused', async (args, message) =>
  expect(await inNewHome().data(...args)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  }),
);
