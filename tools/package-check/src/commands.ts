import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { scratchFolder } from '@rangecast/testing';
import type { Project } from './project.ts';

async function checkServe(project: Project, node: string, home: string): Promise<void> {
  const server = spawn('rangecast', ['serve', '--port', '0', '--home', home], {
    env: project.environment(node),
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 60_000,
  });
  const exited = once(server, 'exit');
  let address: string | undefined;
  for await (const [chunk] of on(server.stdout, 'data', { close: ['end'] }))
    if ((address = /http:\/\/127\.0\.0\.1:\d+/.exec(String(chunk))?.[0])) break;
  try {
    assert.match(await (await fetch(`${address}/api/predict/DEMO`)).text(), /"is_trained":true/);
    assert.match(await (await fetch(`${address}/`)).text(), /<script/);
  } finally {
    server.kill();
  }
  assert.deepEqual(await exited, [0, null]);
}

export async function checkCommands(project: Project, node: string): Promise<void> {
  const home = scratchFolder();
  const rangecast = (args: string, status = 0): string =>
    project.run(`rangecast ${args} --home '${home}'`, node, { status });
  assert.match(rangecast('train DEMO'), /position +1\.0\.0 +live/);
  assert.match(rangecast('predict DEMO'), /simulated/);
  assert.match(rangecast('predict DEMO --runtime onnx', 1), /npm install .*onnxruntime-node/);
  assert.match(
    rangecast(`study DEMO --bar 60 --ahead 60 --model forest --params '{"n_estimators":20}' --json`),
    /"balanced_accuracy":0\.\d/,
  );
  await checkServe(project, node, home);
}
