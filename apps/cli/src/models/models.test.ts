import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, scratchFolder } from '@rangecast/testing';
import { beforeAll, beforeEach, expect, test } from 'vitest';

let trained, home;
const models = (...args) => runCli(['models', ...args, '--home', home]);
const json = async (...args) => JSON.parse((await models(...args, '--json')).stdout);
const fileOf = (name) => join(home, 'trained_models/DEMO/short', name);

// 1.0.0 was replaced by 1.0.1. 1.0.2 is staged, and for `long` rejected.
beforeAll(async () => {
  trained = scratchFolder();
  const train = (config, ...args) => {
    writeFileSync(
      join(trained, 'rangecast.config.json'),
      JSON.stringify({ horizons: { short: 6, long: 18 }, ...config }),
    );
    return runCli(['train', 'DEMO', '--threads', '1', '--home', trained, ...args]);
  };
  const loose = { thresholds: { high_mae: 1, high_rmse: 1, low_mae: 1, low_rmse: 1 } };
  await train(loose);
  await train(loose, '--recipe', 'standard');
  await train(loose, '--no-promote', '--horizon', 'short');
  await train({ thresholds: { high_mae: 1e-9 } }, '--horizon', 'long');
});
beforeEach(() => cpSync(trained, (home = scratchFolder()), { recursive: true }));

test('promote takes the newest version, and a rejected one only by force', async () => {
  const { status, stdout, stderr } = await models('promote', 'demo');
  expect([status, stdout]).toEqual([1, 'DEMO short: 1.0.2 is live in place of 1.0.1.\n']);
  expect(stderr).toMatch(/^error: DEMO long 1.0.2 was rejected \(high_mae .*\n$/);
  expect((await json('promote', 'DEMO', '1.0.2', '--horizon', 'long', '--force')).changes).toMatchObject([
    { live: '1.0.2' },
  ]);
});

test('a rollback shows in list, show and log', async () => {
  await models('rollback', 'DEMO', '--horizon', 'short', '--reason', 'too wide');
  expect((await models('list')).stdout).toMatch(
    /short +1.0.2 +staged.*\n.*1.0.1 +retired.*\n.*1.0.0 +live, pinned/,
  );
  expect((await json('show', 'DEMO')).horizons).toMatchObject({
    short: { recipe: 'anchored' },
    long: { recipe: 'standard' },
  });
  await models('unpin', 'DEMO');
  expect((await models('log', 'DEMO')).stdout).toMatch(
    /rolled back +1.0.0 +1.0.0, pinned +too wide\n.*unpinned.*\n$/,
  );
});

test('export copies the files as they are', async () => {
  const out = scratchFolder();
  const { files } = await json(
    'export',
    'DEMO',
    '1.0.0',
    '--horizon',
    'short',
    '--format',
    'onnx',
    '--out',
    out,
  );
  const names = ['xgb_high_v1.0.0.onnx', 'xgb_low_v1.0.0.onnx', 'metadata_v1.0.0.json'];
  expect(files).toEqual(names.map((name) => join(out, 'DEMO/short', name)));
  names.forEach((name, at) => expect(readFileSync(files[at]).equals(readFileSync(fileOf(name)))).toBe(true));
});

test('verify finds a changed file, and an ONNX file that has the right checksum but is another model', async () => {
  expect(await json('verify')).toMatchObject({
    ok: true,
    models: [{ onnx_files_compared: 6 }, { onnx_files_compared: 6 }],
  });
  writeFileSync(fileOf('xgb_low_v1.0.1.json'), '{}');
  const hashOf = (name) =>
    createHash('sha256')
      .update(readFileSync(fileOf(name)))
      .digest('hex');
  const metadata = readFileSync(fileOf('metadata_v1.0.0.json'), 'utf8');
  writeFileSync(
    fileOf('metadata_v1.0.0.json'),
    metadata.replace(hashOf('xgb_high_v1.0.0.onnx'), hashOf('xgb_low_v1.0.0.onnx')),
  );
  cpSync(fileOf('xgb_low_v1.0.0.onnx'), fileOf('xgb_high_v1.0.0.onnx'));
  const { status, stdout } = await models('verify');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /long: ok.*\nDEMO short: DAMAGED\n.*xgb_low_v1.0.1.json is damaged.*\n.*xgb_high_v1.0.0.onnx does not predict/,
  );
});

test.each([
  [['show', 'BTCUSDT'], /BTCUSDT has no saved model/],
  [['list', '../..'], /Invalid symbol/],
  [['show', 'DEMO', '9.9.9'], /has no version 9.9.9/],
  [['rollback', 'DEMO', '--horizon', 'weekly'], /Choose from long, short/],
])('%j is refused in one line', async (args, message) => {
  const { status, stderr } = await models(...args);
  expect([status, stderr.split('\n')]).toEqual([1, [expect.stringMatching(message), '']]);
});
