import { execFileSync, spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { scratchFolder } from '@rangecast/testing';

const CLOSED_PORT = 'http://127.0.0.1:1';

/** A user's project outside the checkout, with rangecast installed in it. */
export class Project {
  readonly folder = scratchFolder();

  constructor(source: string, flags: string[]) {
    writeFileSync(join(this.folder, 'package.json'), '{ "private": true, "type": "module" }');
    execFileSync('npm', ['install', '--no-audit', '--no-fund', ...flags, source], {
      cwd: this.folder,
      stdio: 'inherit',
    });
  }

  megabytes(): number {
    const modules = join(this.folder, 'node_modules');
    const files = readdirSync(modules, { recursive: true, encoding: 'utf8' });
    return files.reduce((sum, file) => sum + lstatSync(join(modules, file)).size, 0) / 1e6;
  }

  /** `node` and `rangecast` on the path, and every outside service out of reach. */
  environment(node: string): NodeJS.ProcessEnv {
    return {
      PATH: [dirname(node), join(this.folder, 'node_modules/.bin'), process.env.PATH].join(delimiter),
      RANGECAST_BINANCE_URL: CLOSED_PORT,
      RANGECAST_BINANCE_ARCHIVE_URL: CLOSED_PORT,
      RANGECAST_DUKASCOPY_URL: CLOSED_PORT,
    };
  }

  /** Runs a shell script and gives all that it printed. Throws unless it ends with `status`. */
  run(script: string, node: string, { cwd = this.folder, status = 0 } = {}): string {
    const options = {
      cwd,
      env: this.environment(node),
      encoding: 'utf8',
      timeout: 300_000,
      maxBuffer: 1 << 28,
    } as const;
    const result = spawnSync('bash', ['--norc', '-eo', 'pipefail', '-c', script], options);
    const output = result.stdout + result.stderr;
    if (result.status !== status)
      throw new Error(`This ended with status ${result.status}:\n${script}\n${output}`);
    return output;
  }
}
