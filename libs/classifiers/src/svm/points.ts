import { RangecastError } from '@rangecast/errors';
import type { Kernel } from '@rangecast/kernels';
import { BLOCK_ROWS, type SvmExports } from '@rangecast/kernels/svm';
import { type Column, mean } from '../dataset.ts';

export type SvmKernel = Kernel<SvmExports>;

/** Moves rows to where 32-bit floats are most precise, and where the RBF kernel is 2^-(squared distance). */
export interface Frame {
  centres: number[];
  scale: number;
}

export const paddedCount = (count: number): number => Math.ceil(count / BLOCK_ROWS) * BLOCK_ROWS;

export function frameOf(columns: Column[], gamma: number): Frame {
  return { centres: columns.map(mean), scale: Math.sqrt(gamma * Math.LOG2E) };
}

/** Copies rows into the kernel's layout of points, and returns their address. */
export function writePoints(kernel: SvmKernel, columns: Column[], { centres, scale }: Frame): number {
  const count = columns[0].length;
  const padded = paddedCount(count);
  const address = kernel.allocate(padded * columns.length * 4);
  const points = kernel.view(Float32Array, address, padded * columns.length);
  columns.forEach((column, feature) => {
    for (let row = 0; row < padded; row++) {
      const lane = row % BLOCK_ROWS;
      const at = (row - lane) * columns.length + feature * BLOCK_ROWS + lane;
      points[at] = (column[Math.min(row, count - 1)] - centres[feature]) * scale;
      if (!Number.isFinite(points[at]))
        throw new RangecastError(
          'invalid_input',
          'Gamma is too large for this data. Lower it, or scale the data.',
        );
    }
  });
  return address;
}

/** As `writePoints`, with neighbours side by side. `order` gives each point's original row. */
export function writeClustered(
  kernel: SvmKernel,
  columns: Column[],
  frame: Frame,
): { points: number; order: Int32Array } {
  const count = columns[0].length;
  const order = kernel.allocate(count * 4);
  const points = kernel.exports.clusterPoints(
    writePoints(kernel, columns, frame),
    columns.length,
    count,
    order,
  );
  return { points, order: kernel.copyOut(Int32Array, order, count) };
}
