import {
  applyPca,
  applyScaler,
  type Dataset,
  fitPca,
  fitScaler,
  type Pca,
  type Scaler,
} from '@rangecast/classifiers';
import { cumsum, sum } from 'd3-array';

export const VARIANCE_TO_KEEP = 0.9;

/** The steps between the features and a classifier. */
export interface Reduction {
  scaler: Scaler;
  pca: Pca;
  components: number;
}

/** The larger of two counts: the components that explain 90% of the variance, and the eigenvalues of at least 1. */
export function componentCount(eigenvalues: Float64Array): number {
  const target = VARIANCE_TO_KEEP * sum(eigenvalues);
  const byVariance = cumsum(eigenvalues).findIndex((explained) => explained >= target) + 1;
  return Math.max(byVariance, eigenvalues.filter((eigenvalue) => eigenvalue >= 1).length);
}

/** Keeps `wanted` components, or all if there are fewer. With null, `componentCount` decides. */
export function fitReduction(data: Dataset, wanted: number | null): Reduction {
  const scaler = fitScaler(data);
  const pca = fitPca(applyScaler(scaler, data));
  return {
    scaler,
    pca,
    components: Math.min(wanted ?? componentCount(pca.eigenvalues), data.columns.length),
  };
}

/** Test rows can be numerous, and the steps between hold every feature at twice the size. */
const ROWS_AT_ONCE = 65_536;

export function reduce({ scaler, pca, components }: Reduction, data: Dataset): { columns: Float64Array[] } {
  const rowCount = data.columns[0].length;
  const columns = Array.from({ length: components }, () => new Float64Array(rowCount));
  for (let start = 0; start < rowCount; start += ROWS_AT_ONCE) {
    const block = { columns: data.columns.map((column) => column.subarray(start, start + ROWS_AT_ONCE)) };
    applyPca(pca, applyScaler(scaler, block), components).columns.forEach((part, place) =>
      columns[place].set(part, start),
    );
  }
  return { columns };
}
