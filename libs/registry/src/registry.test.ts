import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@rangecast/testing';
import { beforeEach, expect, test } from 'vitest';
import * as registry from './index.ts';
import { address, liveVersion, save, slotFolder } from './registry.fixture.ts';

let home, at;
beforeEach(() => void (at = address((home = scratchFolder()))));

const fileOf = (name) => join(slotFolder(home), name);
const edit = (name, change) => writeFileSync(fileOf(name), change(readFileSync(fileOf(name), 'utf8')));
const states = () => registry.describeSlot(...at).versions.map(({ version, state }) => `${version} ${state}`);
const saveMany = async (count, overrides = {}) => {
  for (let index = 0; index < count; index++) await save(home, overrides);
};

test('a saved version is live, in the documented layout', async () => {
  expect(registry.readMetadata(...at)).toBeUndefined();
  const { metadata, outcome } = await save(home);
  expect(outcome).toBe('live');
  expect(registry.readMetadata(...at)).toEqual(metadata);
  expect(metadata).toMatchObject({ model_version: '1.0.0', recipe: 'standard', status: 'accepted' });
  expect(readdirSync(slotFolder(home)).sort()).toEqual([
    'log.json',
    'metadata.json',
    'metadata_v1.0.0.json',
    'xgb_high_v1.0.0.json',
    'xgb_low_v1.0.0.json',
  ]);
  expect(String(await registry.readArtifact(...at, metadata.artifacts[1]))).toMatch(/^low/);
  expect([registry.listSymbols(home), registry.listSlots(home, 'btcusdt')]).toEqual([
    ['BTCUSDT'],
    ['scalping'],
  ]);
});

test('an artifact in shared memory, as the pool returns a large one, is saved', async () => {
  const bytes = new Uint8Array(new SharedArrayBuffer(3)).fill(7);
  const { metadata } = await save(home, {
    artifacts: [{ role: 'high', name: 'a', extension: 'json', bytes }],
  });
  expect([...(await registry.readArtifact(...at, metadata.artifacts[0]))]).toEqual([7, 7, 7]);
});

test('rejected and staged versions leave the live one, and its stamp, until promoted', async () => {
  const stamp = registry.liveStamp(home, 'BTCUSDT', ['scalping', 'swing']);
  await save(home);
  const before = stamp();
  expect((await save(home, { promote: false })).outcome).toBe('staged');
  expect((await save(home, { rejection: 'too wide' })).outcome).toBe('rejected');
  expect(states()).toEqual(['1.0.2 rejected', '1.0.1 staged', '1.0.0 live']);
  await expect(registry.promote(...at)).rejects.toThrow(/rejected \(too wide\)/);
  expect(stamp()).toBe(before);
  await registry.promote(...at, { version: 'v1.0.1' });
  expect(stamp()).not.toBe(before);
  await registry.promote(...at, { force: true });
  expect(states()).toEqual(['1.0.2 live', '1.0.1 retired', '1.0.0 retired']);
  await expect(registry.promote(...at, { version: '1.0.9' })).rejects.toMatchObject({ code: 'not_found' });
});

test('rollbacks go further back each time, and pin until unpinned', async () => {
  await saveMany(3);
  expect(await registry.rollback(...at)).toMatchObject({ previous: '1.0.2', live: '1.0.1', pinned: true });
  expect((await registry.rollback(...at, { reason: 'drift' })).live).toBe('1.0.0');
  await expect(registry.rollback(...at)).rejects.toMatchObject({ code: 'conflict' });
  expect((await save(home)).outcome).toBe('pinned');
  await registry.unpin(...at);
  expect(liveVersion(home)).toBe('1.0.0');
  await save(home);
  expect(registry.describeSlot(...at)).toMatchObject({ live: '1.0.4', predecessor: '1.0.0', pinned: false });
  expect(
    registry
      .readLog(...at)
      .slice(4)
      .map(({ event, live, reason }) => [event, live, reason]),
  ).toEqual([
    ['rolled_back', '1.0.0', 'drift'],
    ['held', '1.0.0', 'test'],
    ['unpinned', '1.0.0', 'manual'],
    ['trained', '1.0.4', 'test'],
  ]);
});

test('retention spares the live version and its predecessor, and no number returns', async () => {
  await saveMany(3, { keep: 1 });
  await saveMany(3, { keep: 1, rejection: 'no' });
  expect(states()).toEqual(['1.0.5 rejected', '1.0.2 live', '1.0.1 retired']);
  expect(readdirSync(slotFolder(home))).toHaveLength(3 * 3 + 2);
  for (const file of readdirSync(slotFolder(home))) if (file.includes('1.0.5')) rmSync(fileOf(file));
  expect((await save(home)).metadata.model_version).toBe('1.0.6');
});

test('a refusal before the commit leaves no trace', async () => {
  await save(home);
  const before = readdirSync(slotFolder(home));
  await expect(save(home, { beforeCommit: () => Promise.reject(new Error('stop')) })).rejects.toThrow('stop');
  expect(readdirSync(slotFolder(home))).toEqual(before);
  expect(registry.readLog(...at)).toHaveLength(1);
});

test('a log entry whose commit never happened is ignored, with its pin', async () => {
  await saveMany(2);
  const live = readFileSync(fileOf('metadata.json'));
  await registry.rollback(...at);
  writeFileSync(fileOf('metadata.json'), live);
  expect(registry.describeSlot(...at)).toMatchObject({ live: '1.0.1', pinned: false });
  expect(registry.readLog(...at).map(({ event }) => event)).toEqual(['trained', 'trained']);
});

test('a damaged artifact is named, and is neither read nor made live', async () => {
  const { metadata } = await save(home);
  await save(home);
  edit('xgb_high_v1.0.0.json', (text) => `${text}!`);
  const damaged = { code: 'damaged_model', message: expect.stringContaining('xgb_high_v1.0.0.json') };
  await expect(registry.readArtifact(...at, metadata.artifacts[0])).rejects.toMatchObject(damaged);
  await expect(registry.rollback(...at)).rejects.toMatchObject(damaged);
  expect(await registry.verifySlot(...at)).toMatchObject({ sound: ['1.0.1'], problems: [damaged.message] });
});

test.each([(text) => text.slice(0, 40), (text) => text.replace('standard', 'standarb'), () => 'null'])(
  'damaged live metadata is refused, and a rollback repairs it',
  async (damage) => {
    await saveMany(2);
    edit('metadata.json', damage);
    expect(() => registry.readMetadata(...at)).toThrow(/metadata.json is damaged/);
    expect((await registry.verifySlot(...at)).problems).toHaveLength(1);
    await registry.rollback(...at);
    expect(liveVersion(home)).toBe('1.0.0');
  },
);

test('a newer format is refused, and not overwritten', async () => {
  await save(home);
  edit('metadata.json', (text) => text.replace('"format_version": 1', '"format_version": 2'));
  expect(() => registry.readMetadata(...at)).toThrow(/Upgrade rangecast/);
  await expect(save(home)).rejects.toMatchObject({ code: 'unsupported_model' });
});

test.each([
  ['../x', 'scalping', undefined],
  ['BTCUSDT', '../x', undefined],
  ['BTCUSDT', 'scalping', '../../x'],
])('%s/%s/%s is not a path', (symbol, slot, version) =>
  expect(() => registry.readMetadata(home, symbol, slot, version)).toThrow(/^Invalid/),
);
