import type { Metafile } from 'esbuild';

export function buildDashboard(): Promise<Metafile> {
  return Promise.resolve({ inputs: {}, outputs: {} });
}
