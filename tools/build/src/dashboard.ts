import { chartStyles } from '@rangecast/charts';
import { build, type Metafile } from 'esbuild';

/** Bundles the page into `dist/dashboard`, from which the API serves it. */
export async function buildDashboard(): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: ['index.html', 'icon.svg', 'main.ts', 'main.css'].map(
      (file) => `apps/dashboard/src/${file}`,
    ),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/dashboard',
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome111', 'firefox115', 'safari16.4'],
    banner: { css: chartStyles },
    metafile: true,
    logLevel: 'warning',
  });
  return metafile;
}
