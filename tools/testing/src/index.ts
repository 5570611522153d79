import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const { RANGECAST_TEST_DATA, RANGECAST_TEST_PYTHON } = process.env;

/** Tests that need real market data, or Python with the peers, are skipped without them. */
export const hasTestData = Boolean(RANGECAST_TEST_DATA);
export const hasPeers = Boolean(RANGECAST_TEST_PYTHON);

export const repositoryRoot = fileURLToPath(new URL('../../../', import.meta.url));
export const cliFile = join(repositoryRoot, 'dist/cli.js');

export function testDataPath(relativePath: string): string {
  return resolve(RANGECAST_TEST_DATA ?? '', relativePath);
}

let scratchRoot: string | undefined;

/** A new empty folder. Vitest's set-up file removes them all after each test file. */
export function scratchFolder(): string {
  scratchRoot ??= mkdtempSync(join(tmpdir(), 'rangecast-'));
  return mkdtempSync(join(scratchRoot, 'case-'));
}

export function removeScratchFolders(): void {
  if (scratchRoot) rmSync(scratchRoot, { recursive: true, force: true });
  scratchRoot = undefined;
}

export interface CommandResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs the built `rangecast` command. */
export function runCli(args: string[], env: Record<string, string> = {}): Promise<CommandResult> {
  return new Promise((settle) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
    execFile(process.execPath, [cliFile, ...args], options, (error, stdout, stderr) =>
      settle({ status: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
    );
  });
}

/** Runs `tools/bench/peers/<script>`, which reads JSON on its standard input and prints JSON. */
export function runPeer<Reply>(script: string, request: unknown, python = RANGECAST_TEST_PYTHON): Reply {
  if (!python) throw new Error('Set RANGECAST_TEST_PYTHON to a Python that has the peers installed.');
  const reply = execFileSync(python, [join(repositoryRoot, 'tools/bench/peers', script)], {
    input: JSON.stringify(request),
    encoding: 'utf8',
    maxBuffer: 1 << 29,
  });
  return JSON.parse(reply) as Reply;
}
