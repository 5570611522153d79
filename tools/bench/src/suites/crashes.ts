import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, statfsSync, watch, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Forecast } from '@rangecast/forecast';
import { seededRandom } from '@rangecast/kernels';
import { listSlots, readLog } from '@rangecast/registry';
import { trainingStatus } from '@rangecast/runs/records';
import { cliFile, removeScratchFolders, runCli, scratchFolder } from '@rangecast/testing';
import type { Suite } from '../suite.ts';

const TRAIN = ['train', 'DEMO', '--samples', '200', '--threads', '1'];
/** Wide thresholds make every training replace all four horizons, and retention deletes files each time. */
const CONFIG = { keep_versions: 2, thresholds: { high_mae: 1, high_rmse: 1, low_mae: 1, low_rmse: 1 } };

async function succeed(home: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await runCli([...args, '--home', home, '--json']);
  assert.equal(status, 0, `rangecast ${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

/** Every horizon must serve what it served before, or the one version saved since. Gives how many changed. */
async function checkWhole(home: string, served: Record<string, string>): Promise<number> {
  assert.equal(trainingStatus(home).training_in_progress, false);
  await succeed(home, 'models', 'verify');
  const { predictions } = JSON.parse(await succeed(home, 'predict', 'DEMO')) as Forecast;
  assert.equal(Object.keys(predictions).length, 4);
  let changed = 0;
  for (const [horizon, { model_version }] of Object.entries(predictions)) {
    const { live, previous } = readLog(home, 'DEMO', horizon).at(-1);
    assert.equal(model_version, live);
    if (model_version === served[horizon]) continue;
    assert.equal(previous, served[horizon] ?? null);
    served[horizon] = model_version;
    changed++;
  }
  return changed;
}

async function trainWhole(home: string, served: Record<string, string>): Promise<number> {
  const startedAt = performance.now();
  await succeed(home, ...TRAIN);
  const elapsedMs = performance.now() - startedAt;
  assert.equal(await checkWhole(home, served), 4);
  return elapsedMs;
}

/** Kills `kills` trainings, and throws at the first sign of harm. Gives how many died with files half saved. */
export async function killTrainings(kills: number): Promise<number> {
  const home = scratchFolder();
  writeFileSync(join(home, 'rangecast.config.json'), JSON.stringify(CONFIG));
  const random = seededRandom(9);
  const served = {};
  let trainingMs = await trainWhole(home, served);
  const folders = listSlots(home, 'DEMO').map((slot) => join(home, 'trained_models/DEMO', slot));
  let whileSaving = 0;
  for (let killed = 0; killed < kills;) {
    const watchers = folders.map((folder) => watch(folder));
    const training = spawn(process.execPath, [cliFile, ...TRAIN, '--home', home], { stdio: 'ignore' });
    const exited = once(training, 'exit');
    // Saving is a small part of the time, so every other kill is aimed at it.
    const moment =
      killed % 2 === 0
        ? sleep(random() * trainingMs)
        : Promise.race(watchers.map((watcher) => once(watcher, 'change'))).then(() => sleep(random() * 25));
    await Promise.race([moment, exited]);
    training.kill('SIGKILL');
    const [status] = (await exited) as [number | null];
    for (const watcher of watchers) watcher.close();
    assert.ok(!status, `A training after a kill exited with ${status}.`);

    const claim = `@${training.pid}@`;
    whileSaving += Number(folders.some((folder) => readdirSync(folder).some((file) => file.includes(claim))));
    await checkWhole(home, served);
    if (status === null && (++killed % 20 === 0 || killed === kills))
      trainingMs = await trainWhole(home, served);
  }
  assert.deepEqual(
    folders.flatMap((folder) => readdirSync(folder).filter((file) => !/\.(json|onnx)$/.test(file))),
    [],
  );
  return whileSaving;
}

/** A mount that only its own process sees needs no privileges, and goes when that process does. */
const mountArguments = (folder: string): string[] => [
  '--map-root-user',
  '--mount',
  'sh',
  '-c',
  'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && cat',
  folder,
];

export const canMountSmallDisk = spawnSync('unshare', mountArguments(tmpdir())).status === 0;

/** Trains on a real file system with `steps` different amounts of room left. Gives how many trainings ran out. */
export async function fillDisk(steps: number): Promise<number> {
  const mountPoint = scratchFolder();
  const holder = spawn('unshare', mountArguments(mountPoint), { stdio: ['pipe', 'pipe', 'inherit'] });
  try {
    await once(holder.stdout, 'data');
    const home = `/proc/${holder.pid}/root${mountPoint}`;
    const freeBytes = (): number => statfsSync(home).bavail * statfsSync(home).bsize;
    writeFileSync(join(home, 'rangecast.config.json'), JSON.stringify(CONFIG));
    const served = {};
    const emptyBytes = freeBytes();
    await trainWhole(home, served);
    const trainingBytes = emptyBytes - freeBytes();
    let refused = 0;
    for (let step = 0; step < steps; step++) {
      writeFileSync(
        join(home, 'filler'),
        Buffer.alloc(freeBytes() - Math.floor((trainingBytes * step) / steps)),
      );
      const { status, stderr } = await runCli([...TRAIN, '--home', home]);
      if (status !== 0) assert.match(stderr, /^error: .*no space left on device.*\n$/m);
      refused += Number(status !== 0);
      const changed = await checkWhole(home, served);
      assert.equal(status === 0, changed === 4);
      rmSync(join(home, 'filler'));
    }
    await trainWhole(home, served);
    return refused;
  } finally {
    holder.stdin.end();
  }
}

export const suite: Suite = async function* ({ large }) {
  const [kills, steps] = large ? [200, 20] : [20, 5];
  const whileSaving = await killTrainings(kills);
  yield {
    name: `${kills} trainings killed, none with harm`,
    value: whileSaving,
    unit: 'of them while saving',
    atLeast: 1,
  };
  if (canMountSmallDisk)
    yield {
      name: `${steps} trainings on a nearly full disk, none with harm`,
      value: await fillDisk(steps),
      unit: 'of them ran out of room',
      atLeast: 1,
    };
  removeScratchFolders();
};
