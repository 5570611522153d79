import { RangecastError } from '@rangecast/errors';
import type { Kernel } from '@rangecast/kernels';
import type { BoostExports } from '@rangecast/kernels/boost';
import { binColumns, type BinnedMatrix, BINS } from './binning.ts';
import { type Features, matchFeatures, refuseData, toMatrix } from './matrix.ts';
import { refuseInput } from './settings.ts';

const ROWS_PER_COPY = 256;

/** The shape of the rows that a kernel holds. */
export interface Dataset {
  features: number;
  names?: string[];
  trainingRows: number;
  validationRows: number;
}

/** XGBoost's Python package refuses a model with such names, so they are refused before the work is done. */
function checkNames(names: string[] = []): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (typeof name !== 'string' || seen.has(name) || /[[\]<]/.test(name))
      refuseData(
        `The feature name ${JSON.stringify(name)} is repeated, is not text, or holds [, ] or <. Rename the column.`,
      );
    seen.add(name);
  }
}

/** Bins the rows into the kernel. Validation rows follow the training rows, and have no say in the cuts. */
export function loadDataset(
  kernel: Kernel<BoostExports>,
  data: Features | BinnedMatrix,
  maxBin: number,
  validationData?: Features,
): Dataset {
  const source = (data as Partial<BinnedMatrix>)?.bin_counts
    ? (data as BinnedMatrix)
    : toMatrix(data as Features);
  const { names } = source;
  const [features, trainingRows] =
    'bins' in source
      ? [source.bin_counts.length, source.rows]
      : [source.columns.length, source.columns[0].length];
  checkNames(names);
  if ('bins' in source && source.bin_counts.some((used) => used - 1 > maxBin))
    refuseInput(`The rows were binned with more than ${maxBin} bins. Give max_bin to binMatrix.`);
  const validation = validationData && matchFeatures(validationData, features, names);
  const validationRows = validation?.columns[0].length ?? 0;
  if (trainingRows === 0 || (validation && validationRows === 0))
    throw new RangecastError(
      'insufficient_data',
      `The ${trainingRows ? 'validation' : 'training'} data has no rows.`,
    );

  const stride = trainingRows + validationRows;
  const bins = kernel.allocate(features * stride);
  const cuts = 'bins' in source ? kernel.copyIn(source.cuts) : kernel.allocate(features * BINS * 4);
  const binCounts = 'bins' in source ? kernel.copyIn(source.bin_counts) : kernel.allocate(features * 4);
  if ('bins' in source) {
    const columns = kernel.view(Uint8Array, bins, features * stride);
    for (let feature = 0; feature < features; feature++)
      columns.set(
        source.bins.subarray(feature * trainingRows, (feature + 1) * trainingRows),
        feature * stride,
      );
  } else binColumns(kernel, source, { bins, stride, cuts }, { maxBin, binCounts });
  if (validation) binColumns(kernel, validation, { bins: bins + trainingRows, stride, cuts });
  kernel.exports.setDataset(bins, cuts, binCounts, features, trainingRows, stride);
  for (let start = 0; start < stride; start += ROWS_PER_COPY)
    kernel.exports.copyToBands(start, Math.min(stride, start + ROWS_PER_COPY));
  return { features, names, trainingRows, validationRows };
}
