import { readFileSync } from 'node:fs';
import { RangecastError } from '@rangecast/errors';
import { distFolder } from './dist-folder.ts';

/** Every kernel module re-exports assembly/arena.ts. */
export interface ArenaExports {
  memory: WebAssembly.Memory;
  allocate(bytes: number): number;
  arenaTop(): number;
  rewindArena(mark: number): void;
}

interface ArrayType<View> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
}

/** WebAssembly memory never shrinks, so an instance that grew past this is dropped after its work. */
const KEPT_MEMORY_BYTES = 64 << 20;
const ADDRESS_SPACE_BYTES = 2 ** 32;

const compiled = new Map<string, WebAssembly.Module>();
const idle = new Map<string, Kernel<ArenaExports>>();

function outOfMemory(): never {
  throw new RangecastError(
    'limit_exceeded',
    'The data needs more than the 4 GB that WebAssembly can address. Use fewer rows or columns.',
  );
}

/** One instance of `assembly/<name>/index.ts`, with private memory that the garbage collector frees. */
export class Kernel<Exports extends ArenaExports> {
  readonly exports: Exports;

  constructor(name: string) {
    const module =
      compiled.get(name) ?? new WebAssembly.Module(readFileSync(new URL(`kernels/${name}.wasm`, distFolder)));
    compiled.set(name, module);
    const abort = (): never => {
      throw new RangecastError('internal', `The ${name} kernel failed an assertion.`);
    };
    this.exports = new WebAssembly.Instance(module, { env: { abort }, arena: { outOfMemory } })
      .exports as unknown as Exports;
  }

  /** Returns the address of uninitialised memory, aligned to 64 bytes. */
  allocate(bytes: number): number {
    if (bytes >= ADDRESS_SPACE_BYTES) outOfMemory();
    return this.exports.allocate(bytes) >>> 0;
  }

  /** A window on kernel memory. Any later allocation can detach it, so never keep one. */
  view<View>(type: ArrayType<View>, address: number, length: number): View {
    return new type(this.exports.memory.buffer, address >>> 0, length);
  }

  copyIn(array: ArrayBufferView): number {
    const address = this.allocate(array.byteLength);
    this.view(Uint8Array, address, array.byteLength).set(
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    );
    return address;
  }

  copyOut<View extends { slice(): View }>(type: ArrayType<View>, address: number, length: number): View {
    return this.view(type, address, length).slice();
  }
}

/**
 * Lends this thread's instance of a kernel to synchronous `work`, then frees what the work allocated.
 * A nested call gets an instance of its own. Work that awaits should use `new Kernel(name)`.
 */
export function withKernel<Exports extends ArenaExports, Result>(
  name: string,
  work: (kernel: Kernel<Exports>) => Result,
): Result {
  const kernel = (idle.get(name) as Kernel<Exports> | undefined) ?? new Kernel<Exports>(name);
  idle.delete(name);
  const mark = kernel.exports.arenaTop();
  try {
    return work(kernel);
  } finally {
    kernel.exports.rewindArena(mark);
    if (kernel.exports.memory.buffer.byteLength <= KEPT_MEMORY_BYTES) idle.set(name, kernel);
  }
}
