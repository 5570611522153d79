import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const ASSEMBLY = 'libs/kernels/assembly';
const CACHE = 'node_modules/.cache/rangecast';
const FLAGS = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--uncheckedBehavior', 'always'];

/** A module's source and that of everything it imports, by path. */
function readSources(file: string, sources = new Map<string, string>()): Map<string, string> {
  if (sources.has(file)) return sources;
  const text = readFileSync(file, 'utf8');
  sources.set(file, text);
  for (const [, path] of text.matchAll(/from '(\.[^']+)'/g))
    readSources(join(dirname(file), `${path}.ts`), sources);
  return sources;
}

/** Compiles each `assembly/<name>/index.ts` to `dist/kernels/<name>.wasm`. The compiler is slow, hence the cache. */
export async function buildKernels(): Promise<void> {
  mkdirSync('dist/kernels', { recursive: true });
  const compiler = readFileSync('node_modules/assemblyscript/package.json', 'utf8');
  for (const name of readdirSync(ASSEMBLY)) {
    const entry = join(ASSEMBLY, name, 'index.ts');
    if (!existsSync(entry)) continue;
    const inputs = JSON.stringify([compiler, FLAGS, ...readSources(entry)]);
    const cached = join(CACHE, `${name}-${createHash('sha256').update(inputs).digest('hex')}.wasm`);
    if (!existsSync(cached)) {
      const { main } = await import('assemblyscript/asc');
      const { error } = await main([entry, '--outFile', cached, ...FLAGS], { stderr: process.stderr });
      if (error) throw error;
    }
    copyFileSync(cached, `dist/kernels/${name}.wasm`);
  }
}
