import { chmodSync, rmSync } from 'node:fs';
import { bundle } from './bundle.ts';
import { buildDashboard } from './dashboard.ts';
import { buildKernels } from './kernels.ts';
import { writeNotices } from './notices.ts';

rmSync('dist', { recursive: true, force: true });
await buildKernels();
writeNotices(await Promise.all([bundle(), buildDashboard()]));
chmodSync('dist/cli.js', 0o755);
// Only the published package needs the declarations, and they take longer than all the rest.
if (process.argv.includes('--types')) await (await import('./declarations.ts')).buildDeclarations();
