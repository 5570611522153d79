import { RangecastError } from '@rangecast/errors';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { centredProduct, checkDataset, type Dataset, mean, requireRows } from './dataset.ts';

export interface Pca {
  kind: 'pca';
  mean: Float64Array;
  /** The variance along every component, largest first. */
  eigenvalues: Float64Array;
  /** Every component's loadings: [component][feature]. The largest loading of each is positive. */
  components: Float64Array;
}

/** Finds all principal components, as scikit-learn's PCA does. `applyPca` chooses how many to use. */
export function fitPca(data: Dataset): Pca {
  const rowCount = checkDataset(data);
  requireRows(rowCount, 2, 'PCA');
  const { columns } = data;
  const means = Float64Array.from(columns, mean);
  const covariance = new Matrix(columns.length, columns.length);
  for (let left = 0; left < columns.length; left++)
    for (let right = 0; right <= left; right++) {
      const value = centredProduct(columns[left], means[left], columns[right], means[right]) / (rowCount - 1);
      covariance.set(left, right, value).set(right, left, value);
    }
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(covariance, {
    assumeSymmetric: true,
  });
  const order = [...columns.keys()].sort((left, right) => realEigenvalues[right] - realEigenvalues[left]);
  const loadings = order.flatMap((index) => {
    const vector = eigenvectorMatrix.getColumn(index);
    const largest = vector.reduce((best, value) => (Math.abs(value) > Math.abs(best) ? value : best));
    return vector.map((value) => value * Math.sign(largest));
  });
  return {
    kind: 'pca',
    mean: means,
    eigenvalues: Float64Array.from(order, (index) => Math.max(0, realEigenvalues[index])),
    components: Float64Array.from(loadings),
  };
}

/** Projects the rows on the first `count` components. */
export function applyPca(
  pca: Pca,
  data: Dataset,
  count = pca.eigenvalues.length,
): { columns: Float64Array[] } {
  const featureCount = pca.mean.length;
  const rowCount = checkDataset(data, featureCount);
  if (!Number.isInteger(count) || count < 1 || count > featureCount)
    throw new RangecastError(
      'invalid_input',
      `Invalid component count ${count}: expected 1 to ${featureCount}.`,
    );
  const columns = Array.from({ length: count }, (_, component) => {
    const projected = new Float64Array(rowCount);
    data.columns.forEach((column, feature) => {
      const [centre, loading] = [pca.mean[feature], pca.components[component * featureCount + feature]];
      for (let row = 0; row < rowCount; row++) projected[row] += (column[row] - centre) * loading;
    });
    return projected;
  });
  return { columns };
}
