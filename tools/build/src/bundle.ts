import { readFileSync } from 'node:fs';
import { build, type Metafile, type Plugin } from 'esbuild';

export const LIBRARY_ENTRIES = {
  index: 'apps/library/src/index.ts',
  boost: 'apps/library/src/boost.ts',
  classifiers: 'apps/library/src/classifiers.ts',
};

/** Dependencies only for their types: bundled, they load several times faster. */
const BUNDLED_DEPENDENCIES = ['apache-arrow', 'zod'];

const manifest = JSON.parse(readFileSync('package.json', 'utf8')) as Record<string, object>;

/** What a user's install provides. Everything else goes into the bundle. */
export const installedPackages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

const distFolderPlugin: Plugin = {
  name: 'dist-folder',
  setup(bundler) {
    bundler.onLoad({ filter: /kernels.src.dist-folder\.ts$/ }, () => ({
      contents: `export const distFolder = new URL('./', import.meta.url);`,
    }));
  },
};

/** Bundles the command, the worker and the library into `dist/`, in chunks that load on demand. */
export async function bundle(): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: { cli: 'apps/cli/src/main.ts', worker: 'libs/runs/src/worker.ts', ...LIBRARY_ENTRIES },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: installedPackages.filter((name) => !BUNDLED_DEPENDENCIES.includes(name)),
    define: { RANGECAST_VERSION: JSON.stringify(manifest.version) },
    // Bundled CommonJS packages call require for Node's own modules.
    banner: {
      js: `import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);`,
    },
    plugins: [distFolderPlugin],
    metafile: true,
    logLevel: 'warning',
  });
  return metafile;
}
