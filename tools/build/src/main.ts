import { chmodSync, rmSync } from 'node:fs';
import { bundle } from './bundle.ts';
import { buildKernels } from './kernels.ts';

rmSync('dist', { recursive: true, force: true });
await buildKernels();
await bundle();
chmodSync('dist/cli.js', 0o755);
