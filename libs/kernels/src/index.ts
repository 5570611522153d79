export { distFolder } from './dist-folder.ts';
export { type ArenaExports, Kernel, withKernel } from './kernel.ts';
export { gaussian, type Random, seededRandom, shuffle } from './random.ts';
