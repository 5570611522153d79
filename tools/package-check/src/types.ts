import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@rangecast/testing';
import type { Project } from './project.ts';

/** Compiles a program against the declarations alone, strictly and with no check skipped, and runs it. */
export function checkTypes(project: Project, node: string): void {
  copyFileSync(new URL('../consumer.mts', import.meta.url), join(project.folder, 'consumer.mts'));
  const modules = join(repositoryRoot, 'node_modules');
  const flags = `--strict --module nodenext --target es2022 --types node --typeRoots '${modules}/@types'`;
  assert.equal(project.run(`'${modules}/.bin/tsc' ${flags} consumer.mts && node consumer.mjs`, node), 'ok\n');
}
