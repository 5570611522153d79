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
import type { Rows, Sample } from './rows/sample.ts';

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

export function reduce({ scaler, pca, components }: Reduction, sample: Sample, rows: Rows): Dataset {
  const columns = Array.from({ length: components }, () => new Float64Array(rows.length));
  for (const [features, start] of sample.blocks(rows))
    applyPca(pca, applyScaler(scaler, { columns: features }), components).columns.forEach((part, place) =>
      columns[place].set(part, start),
    );
  return { columns };
}
