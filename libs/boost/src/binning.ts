import { type Kernel, withKernel } from '@rangecast/kernels';
import type { BoostExports } from '@rangecast/kernels/boost';
import { describeColumn, type Features, type Matrix, refuseData, toMatrix } from './matrix.ts';

/** Bins and cuts per feature. Bin 0 is for missing values, which leaves at most 255 for the others. */
export const BINS = 256;

/** Features reduced to one byte a value. For a value that is present, `bin <= b` means `value < cuts[b]`. */
export interface BinnedMatrix {
  rows: number;
  names?: string[];
  /** Laid out as [feature][row]. */
  bins: Uint8Array;
  /** Laid out as [feature][256]: each bin's exclusive upper bound. */
  cuts: Float32Array;
  /** The bins that each feature uses, bin 0 included. */
  bin_counts: Int32Array;
}

function refuseInfinite({ columns, names }: Matrix, feature: number): never {
  const row = columns[feature].findIndex((value) => Math.abs(value) >= 3.4028234e38);
  refuseData(
    `Row ${row} of ${describeColumn(names, feature)} is infinite or too large for float32. Use NaN for a missing value.`,
  );
}

/** Bins each column into `bins`, a column every `stride` bytes. Given `fit`, it first chooses the cuts. */
export function binColumns(
  kernel: Kernel<BoostExports>,
  matrix: Matrix,
  at: { bins: number; stride: number; cuts: number },
  fit?: { maxBin: number; binCounts: number },
): void {
  const { exports } = kernel;
  const mark = exports.arenaTop();
  matrix.columns.forEach((column, feature) => {
    const values = kernel.copyIn(column);
    const cuts = at.cuts + feature * BINS * 4;
    if (fit) {
      const used = exports.findCuts(values, column.length, fit.maxBin, cuts);
      kernel.view(Int32Array, fit.binCounts + feature * 4, 1)[0] = used;
    }
    if (!exports.assignBins(values, column.length, cuts, at.bins + feature * at.stride))
      refuseInfinite(matrix, feature);
    exports.rewindArena(mark);
  });
}

/** Bins features once, for several fits on the same rows. */
export function binMatrix(data: Features, { max_bin = BINS }: { max_bin?: number } = {}): BinnedMatrix {
  const matrix = toMatrix(data);
  const features = matrix.columns.length;
  const rows = matrix.columns[0].length;
  return withKernel('boost', (kernel: Kernel<BoostExports>) => {
    const bins = kernel.allocate(features * rows);
    const cuts = kernel.allocate(features * BINS * 4);
    const binCounts = kernel.allocate(features * 4);
    binColumns(kernel, matrix, { bins, stride: rows, cuts }, { maxBin: max_bin, binCounts });
    return {
      rows,
      names: matrix.names,
      bins: kernel.copyOut(Uint8Array, bins, features * rows),
      cuts: kernel.copyOut(Float32Array, cuts, features * BINS),
      bin_counts: kernel.copyOut(Int32Array, binCounts, features),
    };
  });
}
