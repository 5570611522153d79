import { joinColumn, mapColumns, type Series } from './series.ts';

const LARGEST_BLOCK_ROWS = 1 << 22;

/**
 * Collects copies of rows in a few large blocks. Fresh memory costs more than copying does, and the allocator
 * gives large blocks back to the system, where it would keep thousands of small ones.
 */
export class SeriesBuilder<S extends Series> {
  rowCount = 0;
  lastTime = -Infinity;
  /** Columns that some of the rows had and others lacked, and which are therefore left out. */
  readonly partial = new Set<string>();
  private shape: S | undefined;
  private readonly blocks: Record<string, Float64Array[]> = {};
  private capacity = 0;

  /** With a good `expectedRows`, the first block holds everything and becomes the result. */
  add(rows: S, expectedRows = 0): void {
    const count = rows.time.length;
    const room = this.capacity - this.rowCount;
    const growth =
      count > room || !this.shape
        ? Math.max(count - room, expectedRows - this.capacity, Math.min(this.capacity, LARGEST_BLOCK_ROWS))
        : 0;
    this.shape ??= mapColumns(rows, () => new Float64Array(0));
    for (const [name, column] of Object.entries(rows)) {
      if (!column !== !this.shape[name]) this.partial.add(name);
      if (!column || this.partial.has(name)) continue;
      const blocks = (this.blocks[name] ??= []);
      const last = blocks.at(-1);
      last?.set(column.subarray(0, room), last.length - room);
      if (growth === 0) continue;
      const next = new Float64Array(growth);
      next.set(column.subarray(room));
      blocks.push(next);
    }
    this.capacity += growth;
    this.rowCount += count;
    this.lastTime = rows.time.at(-1) ?? this.lastTime;
  }

  /** Lets go of each column's blocks as it joins them, so call it once, after at least one `add`. */
  build(): S {
    return mapColumns(this.shape!, (_, name) => {
      const blocks = this.blocks[name].splice(0);
      const last = blocks.pop() ?? new Float64Array(0);
      return this.partial.has(name)
        ? null
        : joinColumn([...blocks, last.subarray(0, last.length - (this.capacity - this.rowCount))]);
    });
  }
}
