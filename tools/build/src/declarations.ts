import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { installedPackages, LIBRARY_ENTRIES } from './bundle.ts';

/** Writes a declaration file for each entry point, with the private libraries' types rolled in. */
export async function buildDeclarations(): Promise<void> {
  const build = await rollup({
    input: LIBRARY_ENTRIES,
    external: [/^node:/, ...installedPackages.map((name) => new RegExp(`^${name}(/|$)`))],
    plugins: [dts({ respectExternal: true, tsconfig: 'tsconfig.json' })],
  });
  await build.write({ dir: 'dist' });
  await build.close();
}
