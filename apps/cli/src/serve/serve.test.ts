import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cliFile, runCli, scratchFolder } from '@rangecast/testing';
import { expect, onTestFinished, test, vi } from 'vitest';

async function serve(home, args = [], env = {}) {
  const child = spawn(
    process.execPath,
    [cliFile, 'serve', '--port=0', '--threads=1', '--home', home, ...args],
    { env: { ...process.env, ...env } },
  );
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (part) => (output[name] += part));
  const [curl] = await vi.waitUntil(() => /curl .*/.exec(output.stdout), 60_000);
  const stop = async () => (await Promise.all([once(child, 'close'), child.kill('SIGTERM')]))[0][0];
  const runCurl = async () =>
    JSON.parse(
      (await promisify(execFile)('sh', ['-c', curl], { env: { ...process.env, no_proxy: '*' } })).stdout,
    );
  return { url: /http:\/\/[\d.:]+/.exec(curl)[0], output, stop, runCurl };
}

test('--demo trains DEMO once, and the printed line works', async () => {
  const home = scratchFolder();
  for (let start = 0; start < 2; start++) {
    const { url, runCurl, stop } = await serve(home, ['--demo']);
    expect(await runCurl()).toMatchObject({
      simulated: true,
      predictions: { scalping: { model_version: '1.0.0' } },
    });
    await expect.poll(async () => (await (await fetch(`${url}/api/schedule`)).json()).running).toBe(true);
    expect(await stop()).toBe(0);
  }
});

test("the token is its owner's alone and is never printed, and SIGTERM lets a training finish", async () => {
  const home = join(scratchFolder(), "a trader's home");
  const { url, output, runCurl, stop } = await serve(home);
  const file = join(home, 'runs/api_token');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const stream = await fetch(`${url}/api/stream?symbols=DEMO`);
  const { run_id } = await runCurl();
  expect(await stop()).toBe(0);
  expect(await stream.text()).toContain('event: unavailable');
  expect(JSON.parse(readFileSync(join(home, 'runs', `${run_id}.json`), 'utf8')).status).toBe('succeeded');
  expect(output.stdout).toContain(file);
  expect(output.stdout + output.stderr).not.toContain(readFileSync(file, 'utf8').trim());
  for (const line of output.stderr.trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('level');
});

test('a token from the environment is used, and a port in use is a plain error', async () => {
  const home = scratchFolder();
  const { url } = await serve(home, [], { RANGECAST_API_TOKEN: 'chosen' });
  const cancel = await fetch(`${url}/api/training/cancel`, {
    method: 'POST',
    headers: { authorization: 'Bearer chosen' },
  });
  expect(cancel.status).toBe(409);
  expect(() => statSync(join(home, 'runs/api_token'))).toThrow(/ENOENT/);
  const second = await runCli(['serve', '--port', new URL(url).port, '--home', home]);
  expect(second).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: .*the port is in use.*\n$/),
  });
});
