import { withKernel } from '@rangecast/kernels';
import type { Dataset } from '../dataset.ts';
import type { ForestModel } from '../model.ts';
import type { Params } from '../params/index.ts';
import { depthLimit, type ForestKernel } from './fit.ts';

const rising = (values: number[]): number[] => [...new Set(values)].sort((left, right) => left - right);

/** Drops the padding of each row of sums, and scales the row to add up to one. */
function toShares(sums: Float32Array, lanes: number, classCount: number): Float32Array {
  const shares = new Float32Array((sums.length / lanes) * classCount);
  for (let from = 0, to = 0; from < sums.length; from += lanes) {
    let total = 0;
    for (let code = 0; code < classCount; code++) total += sums[from + code];
    for (let code = 0; code < classCount; code++)
      shares[to++] = total > 0 ? sums[from + code] / total : 1 / classCount;
  }
  return shares;
}

/** Each class's share of the vote, [row][class], for each variant: the model cut to that many trees of that depth. */
export function forestShares(
  model: ForestModel,
  { columns }: Dataset,
  variants: Params<'forest'>[],
): Float32Array[] {
  const rowCount = columns[0].length;
  const classCount = model.classes.length;
  const lanes = Math.ceil(classCount / 4) * 4;
  const depths = rising(variants.map(depthLimit));
  const { offsets, left, feature, value } = model.trees;
  return withKernel('forest', (kernel: ForestKernel) => {
    const rows = kernel.allocate(columns.length * rowCount * 4);
    columns.forEach((column, index) =>
      kernel.view(Float32Array, rows + index * rowCount * 4, rowCount).set(column),
    );
    const copies = [offsets, left, feature, value, model.votes].map((array) => kernel.copyIn(array));
    kernel.exports.startVoting(rows, rowCount, classCount, offsets.length - 1, ...copies);
    const depthAddress = kernel.copyIn(Int32Array.from(depths));
    const sums = kernel.copyIn(new Float32Array(depths.length * rowCount * lanes));

    const shares: Float32Array[] = [];
    let counted = 0;
    for (const treeCount of rising(variants.map(({ n_estimators }) => n_estimators))) {
      kernel.exports.vote(counted, treeCount, depthAddress, depths.length, sums);
      counted = treeCount;
      variants.forEach((params, index) => {
        if (params.n_estimators !== treeCount) return;
        const address = sums + depths.indexOf(depthLimit(params)) * rowCount * lanes * 4;
        shares[index] = toShares(kernel.view(Float32Array, address, rowCount * lanes), lanes, classCount);
      });
    }
    return shares;
  });
}
