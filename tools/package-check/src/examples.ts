import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@rangecast/testing';
import type { Project } from './project.ts';

/** Runs the blocks marked `sh run` or `js run`, each page's in order in a folder of its own. Gives their number. */
export function runExamples(project: Project, node: string): number {
  const pages = readdirSync(join(repositoryRoot, 'docs')).filter((name) => name.endsWith('.md'));
  let examples = 0;
  for (const page of ['README.md', ...pages.map((name) => `docs/${name}`)]) {
    const cwd = mkdtempSync(join(project.folder, 'page-'));
    const text = readFileSync(join(repositoryRoot, page), 'utf8');
    for (const [, language, code] of text.matchAll(/^```(sh|js) run\n([^]*?)^```/gm)) {
      if (language === 'js') writeFileSync(join(cwd, 'example.mjs'), code);
      project.run(language === 'js' ? `node example.mjs # ${page}` : code, node, { cwd });
      examples++;
    }
  }
  return examples;
}
