import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@rangecast/testing';
import type { Project } from './project.ts';

const LANGUAGES: Record<string, [file: string, interpreter: string]> = {
  sh: ['example.sh', 'bash -eo pipefail'],
  js: ['example.mjs', 'node'],
  python: ['example.py', `'${process.env.RANGECAST_TEST_PYTHON}'`],
};

/** Runs the blocks marked `sh run`, `js run` or `python run`, each page's in order in a folder of its own. Gives their number. */
export function runExamples(project: Project, node: string): number {
  const pages = readdirSync(join(repositoryRoot, 'docs')).filter((name) => name.endsWith('.md'));
  let examples = 0;
  for (const page of ['README.md', ...pages.map((name) => `docs/${name}`)]) {
    const cwd = mkdtempSync(join(project.folder, 'page-'));
    const text = readFileSync(join(repositoryRoot, page), 'utf8');
    for (const [, language, code] of text.matchAll(/^```(sh|js|python) run\n([^]*?)^```/gm)) {
      const [file, interpreter] = LANGUAGES[language];
      writeFileSync(join(cwd, file), code);
      project.run(`${interpreter} ${file} # ${page}`, node, { cwd });
      examples++;
    }
  }
  return examples;
}
