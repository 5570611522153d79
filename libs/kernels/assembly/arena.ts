// A bump allocator. Nothing is freed singly: the loader rewinds the arena after each piece of work.

const ALIGNMENT: u64 = 64; // one cache line
const PAGE_BITS: u64 = 16;
const LAST_ADDRESS: u64 = 0xffff0000;

let top: usize = __heap_base;

// Supplied by the loader, under this file's name.
declare function outOfMemory(): void;

/** Returns `bytes` of uninitialised memory. */
export function allocate(bytes: usize): usize {
  const start = (<u64>top + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
  const end = start + <u64>bytes;
  // The extra page lets a vector load run past the end of the last block.
  const missingPages = <i32>(end >> PAGE_BITS) + 2 - memory.size();
  if (end > LAST_ADDRESS || (missingPages > 0 && memory.grow(missingPages) < 0)) outOfMemory();
  top = <usize>end;
  return <usize>start;
}

export function allocateZeroed(bytes: usize): usize {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}

export function arenaTop(): usize {
  return top;
}

/** Frees everything allocated since `arenaTop` returned `mark`. */
export function rewindArena(mark: usize): void {
  top = mark;
}
