// Usage: main.ts [NODE...], where each NODE is a further Node binary to run the package on.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { removeScratchFolders, repositoryRoot, scratchFolder } from '@rangecast/testing';
import { checkCommands } from './commands.ts';
import { runExamples } from './examples.ts';
import { Project } from './project.ts';
import { checkTypes } from './types.ts';

const MOST_MEGABYTES = 60;

function pack(): string {
  const folder = scratchFolder();
  execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], {
    cwd: repositoryRoot,
    stdio: 'inherit',
  });
  return join(folder, readdirSync(folder)[0]);
}

try {
  // The tarball must need no install script. A git install runs one, the build.
  const installs = {
    tarball: new Project(pack(), ['--ignore-scripts']),
    git: new Project(`git+file://${repositoryRoot}`, []),
  };
  for (const [name, project] of Object.entries(installs)) {
    const megabytes = project.megabytes();
    assert(megabytes < MOST_MEGABYTES, `The ${name} install takes ${megabytes} MB.`);
    for (const node of [process.execPath, ...process.argv.slice(2).map((path) => resolve(path))]) {
      await checkCommands(project, node);
      checkTypes(project, node);
      console.log(
        `The ${name} install, ${megabytes.toFixed(1)} MB, works on Node ${project.run('node --version', node).trim()}.`,
      );
    }
  }
  const examples = runExamples(installs.tarball, process.execPath);
  assert(examples > 0, 'No example was found in the docs.');
  console.log(`${examples} examples in the docs ran.`);
} finally {
  removeScratchFolders();
}
