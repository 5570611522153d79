import { trainingStatus } from '@rangecast/runs/records';
import { schedulerStatus } from '@rangecast/runs/schedule';
import { runCli } from '@rangecast/testing';
import { expect, test } from 'vitest';
import { homeWith, startCli, until } from './service.fixture.ts';

test('a training in another process holds the lock until it is cancelled, stopped or killed', async () => {
  const home = homeWith({ recipe: 'standard', samples: 5000, xgb_params: { n_estimators: 10_000 } });
  const cli = (...args) => runCli([...args, '--home', home]);
  const startTraining = async () => {
    const training = startCli(['train', 'DEMO', '--home', home]);
    await until(() => trainingStatus(home).progress_pct > 0);
    return training;
  };

  const cancelled = await startTraining();
  expect(await cli('train', 'DEMO')).toMatchObject({
    status: 4,
    stderr: expect.stringMatching(/already in progress \(DEMO/),
  });
  expect((await cli('runs', 'cancel')).stdout).toMatch(/its status is cancelled/);
  expect((await cancelled.exited).status).toBe(130);
  await (await startTraining()).stop('SIGKILL');
  expect((await (await startTraining()).stop('SIGTERM')).status).toBe(130);

  const { runs } = JSON.parse((await cli('runs', 'list', '--json')).stdout);
  expect(runs.map(({ status }) => status)).toEqual(['cancelled', 'interrupted', 'cancelled']);
  expect(JSON.parse((await cli('runs', 'show', runs[1].id)).stdout).request.symbols).toEqual(['DEMO']);
});

test('the scheduler command retrains, and drains on SIGTERM', async () => {
  const home = homeWith({ scheduler: { cron: '* * * * * *', symbols: ['DEMO'] } });
  const scheduler = startCli(['scheduler', '--home', home, '--json']);
  await until(() => trainingStatus(home).run_id);
  const { status, output } = await scheduler.stop('SIGTERM');
  expect(status).toBe(0);
  expect(output.trim().split('\n').map(JSON.parse)).toContainEqual(
    expect.objectContaining({ symbol: 'DEMO', status: 'trained' }),
  );
  expect([schedulerStatus(home).running, trainingStatus(home).last_failure]).toEqual([false, undefined]);
});

test('a bad timetable stops the scheduler at once', async () => {
  const { status, stderr } = await runCli([
    'scheduler',
    '--home',
    homeWith({ scheduler: { cron: '0 25 * * 0' } }),
  ]);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: Invalid scheduler.cron "0 25 \* \* 0".*\n$/),
  ]);
});
