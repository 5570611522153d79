import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Plugin, rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import ts from 'typescript';
import { installedPackages, LIBRARY_ENTRIES } from './bundle.ts';

const EMITTED = resolve('dist/.declarations');

const privateLibraries: Plugin = {
  name: 'private-libraries',
  resolveId(id) {
    const [scope, library, folder = '.'] = id.split('/');
    return scope === '@rangecast' ? resolve(EMITTED, 'libs', library, 'src', folder, 'index.d.ts') : null;
  },
};

/** One program emits every file. Given sources, the plugin would start a program for each. */
function emitDeclarations(): void {
  const { config } = ts.readConfigFile('tsconfig.json', (path) => ts.sys.readFile(path)) as {
    config: object;
  };
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
  const emit = {
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: '.',
    outDir: EMITTED,
  };
  // Files reached through node_modules are not emitted, so each library's entry points are named too.
  const entryPoints = fileNames.filter((file) => /^libs\/.*index\.ts$/.test(file));
  const sources = [...Object.values(LIBRARY_ENTRIES), ...entryPoints];
  const { diagnostics } = ts.createProgram(sources, { ...options, ...emit }).emit();
  if (diagnostics.length > 0)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
}

/** Writes a declaration file for each entry point, with the private libraries' types rolled in. */
export async function buildDeclarations(): Promise<void> {
  emitDeclarations();
  const inputs = Object.entries(LIBRARY_ENTRIES).map(([name, file]): [string, string] => [
    name,
    `${EMITTED}/${file.replace(/ts$/, 'd.ts')}`,
  ]);
  const build = await rollup({
    input: Object.fromEntries(inputs),
    external: [/^node:/, ...installedPackages.map((name) => new RegExp(`^${name}(/|$)`))],
    plugins: [privateLibraries, dts()],
    onwarn({ code, message }) {
      // Users would get `any` for a type from a package that they do not have.
      if (code === 'UNRESOLVED_IMPORT') throw new Error(message);
    },
  });
  await build.write({ dir: 'dist', entryFileNames: '[name].d.ts', chunkFileNames: 'types-[hash].d.ts' });
  await build.close();
  rmSync(EMITTED, { recursive: true });
}
