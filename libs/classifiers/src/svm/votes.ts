import { withKernel } from '@rangecast/kernels';
import type { Dataset } from '../dataset.ts';
import type { SvmModel } from '../model.ts';
import { classPairs, coefficientRow } from './pairs.ts';
import { frameOf, paddedCount, type SvmKernel, writeClustered, writePoints } from './points.ts';

/** As small as the rounding error of a 32-bit term near 1, the scale of a decision. */
const NEGLIGIBLE_TERM = 1e-7;

/** A row takes a sum for every ordered pair of classes, so rows go in batches of about 32 MB. */
const SUMS_PER_BATCH = 1 << 22;

function batchVotes(model: SvmModel, { columns }: Dataset): Float32Array {
  const { support_vectors: vectors, coefficients, intercepts } = model;
  const classCount = model.classes.length;
  const rowCount = columns[0].length;
  const padded = paddedCount(rowCount);
  const frame = frameOf(vectors, model.gamma);
  return withKernel('svm', (kernel: SvmKernel) => {
    const { points, order } = writeClustered(kernel, columns, frame);
    const others = classCount - 1;
    let end = 0;
    const sumAddresses = model.vectors_per_class.map((count) => {
      const start = end;
      end += count;
      const sources = writePoints(
        kernel,
        vectors.map((column) => column.subarray(start, end)),
        frame,
      );
      const weights = new Float32Array(others * count);
      for (let other = 0; other < others; other++)
        weights.set(
          coefficients.subarray(other * vectors[0].length + start).subarray(0, count),
          other * count,
        );
      const sums = kernel.copyIn(new Float64Array(others * padded));
      kernel.exports.addKernelSums(
        points,
        rowCount,
        sources,
        count,
        columns.length,
        kernel.copyIn(weights),
        others,
        NEGLIGIBLE_TERM * Math.min(1, model.params.C),
        sums,
      );
      return sums;
    });

    const sumsOf = (own: number, other: number): Float64Array =>
      kernel.view(Float64Array, sumAddresses[own] + coefficientRow(own, other) * padded * 8, rowCount);
    const votes = new Float32Array(rowCount * classCount);
    classPairs(classCount).forEach(([first, second], pair) => {
      const [firstSums, secondSums] = [sumsOf(first, second), sumsOf(second, first)];
      for (let point = 0; point < rowCount; point++) {
        const decision = firstSums[point] + secondSums[point] + intercepts[pair];
        votes[order[point] * classCount + (decision > 0 ? first : second)]++;
      }
    });
    return votes;
  });
}

/** How many pairs each class wins: [row][class]. */
export function svmVotes(model: SvmModel, { columns }: Dataset): Float32Array {
  const classCount = model.classes.length;
  const batchRows = Math.floor(SUMS_PER_BATCH / classCount ** 2);
  const votes = new Float32Array(columns[0].length * classCount);
  for (let first = 0; first < columns[0].length; first += batchRows) {
    const batch = { columns: columns.map((column) => column.subarray(first, first + batchRows)) };
    votes.set(batchVotes(model, batch), first * classCount);
  }
  return votes;
}
