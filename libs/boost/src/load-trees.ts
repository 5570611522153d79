import type { Kernel } from '@rangecast/kernels';
import type { TreeHolderExports } from '@rangecast/kernels/trees';
import { NODE_ARRAYS, treeCount, type Trees } from './model.ts';

/** Copies trees into a kernel. */
export function loadTrees(kernel: Kernel<TreeHolderExports>, trees: Trees): void {
  const nodeArrays = NODE_ARRAYS.map((name) => kernel.copyIn(trees[name]));
  kernel.exports.setTrees(treeCount(trees), kernel.copyIn(trees.offsets), ...nodeArrays);
}

/** Copies some rows to `address`, laid out as [feature][row]. */
export function loadRows(
  kernel: Kernel<TreeHolderExports>,
  columns: Float32Array[],
  block: { address: number; start: number; rows: number },
): void {
  const { address, start, rows } = block;
  const floats = kernel.view(Float32Array, address, columns.length * rows);
  columns.forEach((column, feature) => floats.set(column.subarray(start, start + rows), feature * rows));
}
