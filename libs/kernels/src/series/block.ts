import type { ArenaExports, Kernel } from '../kernel.ts';

type Binary = (out: number, a: number, b: number, bytes: number, whenZero?: number) => void;
type Unary = (out: number, a: number, bytes: number) => number;

export type BinaryName = 'multiply' | 'divide' | 'divideOr' | 'max' | 'min';
export type UnaryName = 'sqrt' | 'log' | 'floor';

export interface SeriesExports
  extends ArenaExports, Record<BinaryName, Binary>, Record<UnaryName | 'narrow', Unary> {
  divideBy(out: number, a: number, divisor: number, bytes: number): void;
  lookUp(out: number, positions: number, table: number, bytes: number): void;
  weightedSum(out: number, terms: number, count: number, constant: number, bytes: number): void;
}

const SCRATCH_NUMBERS = 256;

/** The rows of one series that are to be computed now. */
export class Block {
  /** The row of the data at which it starts. */
  from = 0;
  rows = 0;
  /** The addresses of that row in the result, and in each operand less its lag. */
  out = 0;
  readonly operands: number[] = [];
  readonly ops: SeriesExports;
  private readonly scratch: number;
  private readonly memory: Float64Array;
  private readonly words: Uint32Array;

  /** After this, the kernel must allocate nothing. */
  constructor(
    kernel: Kernel<SeriesExports>,
    readonly data: unknown,
  ) {
    this.ops = kernel.exports;
    this.scratch = kernel.allocate(SCRATCH_NUMBERS * 8);
    this.memory = new Float64Array(this.ops.memory.buffer);
    this.words = new Uint32Array(this.ops.memory.buffer);
  }

  get bytes(): number {
    return this.rows * 8;
  }

  /** A window on the values at an address, by default the result's. */
  values(address = this.out): Float64Array {
    return this.memory.subarray(address / 8, address / 8 + this.rows);
  }

  /** How many of its rows come before the data's `row`. */
  rowsBefore(row: number): number {
    return Math.max(0, Math.min(this.rows, row - this.from));
  }

  /** The address of a copy, which lasts for one operation. */
  lend(numbers: Float64Array): number {
    this.memory.subarray(this.scratch / 8, this.scratch / 8 + SCRATCH_NUMBERS).set(numbers);
    return this.scratch;
  }

  sumOperands(weights: number[], constant = 0): void {
    for (let term = 0, at = this.scratch / 8; term < weights.length; term++, at += 2) {
      this.words[2 * at] = this.operands[term];
      this.memory[at + 1] = weights[term];
    }
    this.ops.weightedSum(this.out, this.scratch, weights.length, constant, this.bytes);
  }
}
