import { withKernel } from '../kernel.ts';
import { Block, type SeriesExports } from './block.ts';
import type { Series } from './series.ts';

/** Rows computed at a time, so that memory use is flat and the series stay in cache. */
const BLOCK_ROWS = 4096;
/** How far past its last row the kernel may write. */
const OVERRUN_ROWS = 16;

interface Step {
  series: Series;
  operands: { step: Step; lag: number }[];
  /** How many rows before the first wanted one it is read. */
  reach: number;
  /** Where its values are kept, until the last step that reads them. */
  slot: number;
  readers: number;
  outputs: number[];
}

/** The steps behind the outputs, each after its operands. */
function stepsOf(outputs: Series[]): Step[] {
  const steps = new Map<Series, Step>();
  const stepOf = (series: Series): Step => {
    if (!steps.has(series)) {
      const operands = series.operands.map((operand) => ({ step: stepOf(operand.series), lag: operand.lag }));
      steps.set(series, { series, operands, reach: 0, slot: 0, readers: 0, outputs: [] });
    }
    return steps.get(series)!;
  };
  outputs.forEach((series, output) => stepOf(series).outputs.push(output));
  for (const { operands, reach } of [...steps.values()].reverse())
    for (const { step, lag } of operands) {
      step.reach = Math.max(step.reach, reach + lag);
      step.readers++;
    }
  return [...steps.values()];
}

/** Gives the number of slots. The last one freed is reused first, since it is still in cache. */
function assignSlots(steps: Step[]): number {
  const free: number[] = [];
  let slots = 0;
  for (const step of steps) {
    step.slot = free.pop() ?? slots++;
    for (const operand of step.operands) if (--operand.step.readers === 0) free.push(operand.step.slot);
    if (step.readers === 0) free.push(step.slot);
  }
  return slots;
}

/** Computes some series together, and of each part of them only the rows that are needed. */
export class SeriesProgram<Data> {
  private readonly steps: Step[];
  private readonly slots: number;
  private readonly reach: number;

  constructor(outputs: Series[]) {
    this.steps = stepsOf(outputs);
    this.slots = assignSlots(this.steps);
    this.reach = Math.max(...this.steps.map(({ reach }) => reach));
  }

  /**
   * Fills a column for each output, starting with the data's row `first`. The columns have one length.
   * Returns those of the float32 columns that hold a NaN or an infinity.
   */
  run(data: Data, first: number, columns: (Float32Array | Float64Array)[]): Set<Float32Array> {
    const end = first + columns[0].length;
    const blockRows = Math.min(BLOCK_ROWS, end - first);
    // A slot is [zeros, where a lag passes the data's first row][the rows before the block][the block][overrun].
    const zeroRows = Math.max(0, this.reach - first);
    const slotBytes = 64 * Math.ceil((this.reach + blockRows + OVERRUN_ROWS) / 8);
    const notFinite = new Set<Float32Array>();

    return withKernel<SeriesExports, Set<Float32Array>>('series', (kernel) => {
      const slots = kernel.allocate(this.slots * slotBytes);
      const narrowed = kernel.allocate(blockRows * 4);
      const block = new Block(kernel, data);
      for (let slot = 0; slot < this.slots && zeroRows > 0; slot++)
        kernel.view(Float64Array, slots + slot * slotBytes, zeroRows).fill(0);

      for (let start = first; start < end; start += blockRows) {
        const rows = Math.min(blockRows, end - start);
        const floats = kernel.view(Float32Array, narrowed, rows);
        const addressOf = (slot: number, row: number): number =>
          slots + slot * slotBytes + (this.reach + row - start) * 8;
        for (const { series, operands, reach, slot, outputs } of this.steps) {
          block.from = Math.max(0, start - reach);
          block.rows = start + rows - block.from;
          block.out = addressOf(slot, block.from);
          for (let at = 0; at < operands.length; at++)
            block.operands[at] = addressOf(operands[at].step.slot, block.from - operands[at].lag);
          series.compute(block);
          for (const output of outputs) {
            const column = columns[output];
            if (column instanceof Float64Array) column.set(block.values().subarray(-rows), start - first);
            else {
              if (!block.ops.narrow(narrowed, addressOf(slot, start), rows * 8)) notFinite.add(column);
              column.set(floats, start - first);
            }
          }
        }
      }
      return notFinite;
    });
  }
}
