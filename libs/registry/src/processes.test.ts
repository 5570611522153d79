import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '@rangecast/kernels';
import { scratchFolder } from '@rangecast/testing';
import { buildSync } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { acquireLock, isLocked } from './files/index.ts';
import { readLog, verifySlot } from './index.ts';
import { address, liveVersion, save, slotFolder } from './registry.fixture.ts';

let outfile;
beforeAll(() => {
  outfile = join(scratchFolder(), 'editor.mjs');
  const entry = fileURLToPath(new URL('editor.fixture.ts', import.meta.url));
  buildSync({ entryPoints: [entry], outfile, bundle: true, format: 'esm', platform: 'node' });
});

const startEditor = (...args) =>
  spawn(process.execPath, [outfile, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });

async function expectConsistent(home) {
  expect((await verifySlot(...address(home))).problems).toEqual([]);
  const log = readLog(...address(home));
  expect(log.map(({ previous }) => previous)).toEqual([null, ...log.slice(0, -1).map(({ live }) => live)]);
  expect(log.at(-1).live).toBe(liveVersion(home));
  expect(log.filter(({ event }, at) => event === 'trained' && log[at - 1]?.pinned)).toEqual([]);
  const saved = log.filter(({ event }) => ['trained', 'held'].includes(event)).map(({ version }) => version);
  expect(new Set(saved).size).toBe(saved.length);
  return saved;
}

test('trainings and rollbacks in three processes lose nothing, while a fourth verifies', async () => {
  const home = scratchFolder();
  await save(home);
  const editors = ['train', 'train', 'roll'].map((job) => startEditor(home, job, '30'));
  while (editors.some(({ exitCode }) => exitCode === null))
    expect((await verifySlot(...address(home))).problems).toEqual([]);
  expect(editors.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(await expectConsistent(home)).toHaveLength(61);
});

test('a process killed while it saves or rolls back leaves a whole slot', async () => {
  const home = scratchFolder();
  const random = seededRandom(3);
  for (let kill = 0; kill < 15; kill++) {
    const editor = startEditor(home, kill % 3 === 2 ? 'roll' : 'train', 'Infinity');
    await once(editor.stdout, 'data');
    await sleep(30 * random());
    editor.kill('SIGKILL');
    await once(editor, 'exit');
    await expectConsistent(home);
  }
  await save(home);
  expect(readdirSync(slotFolder(home)).filter((file) => !file.endsWith('.json'))).toEqual([]);
});

test('a lock has one holder at a time', async () => {
  const folder = scratchFolder();
  const lock = await acquireLock(folder, 'job');
  expect([await acquireLock(folder, 'job'), isLocked(folder, 'job'), isLocked(folder, 'jo')]).toEqual([
    undefined,
    true,
    false,
  ]);
  const waiting = acquireLock(folder, 'job', 60_000);
  lock.release();
  (await waiting).release();
  expect(readdirSync(folder)).toEqual([]);
});

test("another machine's claim holds until its heartbeat stops, and a holder learns of its loss", async () => {
  const folder = scratchFolder();
  const silence = () =>
    utimesSync(join(folder, readdirSync(folder)[0]), new Date(), new Date(Date.now() - 7000));
  writeFileSync(join(folder, '.job@elsewhere@99999999@x'), '');
  expect(await acquireLock(folder, 'job')).toBeUndefined();
  silence();
  const suspended = await acquireLock(folder, 'job');
  silence();
  const successor = await acquireLock(folder, 'job');
  expect(() => suspended.assertHeld()).toThrow(/lost its lock/);
  suspended.release();
  expect(isLocked(folder, 'job')).toBe(true);
  successor.release();
});
