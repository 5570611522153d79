import { centredProduct, checkDataset, type Dataset, mean, requireRows } from './dataset.ts';

export interface Scaler {
  kind: 'scaler';
  mean: Float64Array;
  /** The population standard deviation, or 1 for a constant column. */
  scale: Float64Array;
}

/** Learns to standardise each column, as scikit-learn's StandardScaler does. */
export function fitScaler(data: Dataset): Scaler {
  const rowCount = checkDataset(data);
  requireRows(rowCount, 1, 'a scaler');
  const means = Float64Array.from(data.columns, mean);
  const scale = means.map((centre, index) => {
    const deviation = Math.sqrt(centredProduct(data.columns[index], centre) / rowCount);
    // A constant column still shows the rounding error of its mean.
    return deviation <= rowCount * Number.EPSILON * Math.abs(centre) ? 1 : deviation;
  });
  return { kind: 'scaler', mean: means, scale };
}

export function applyScaler(scaler: Scaler, data: Dataset): { columns: Float64Array[] } {
  const rowCount = checkDataset(data, scaler.mean.length);
  const columns = data.columns.map((column, index) => {
    const [centre, scale] = [scaler.mean[index], scaler.scale[index]];
    const scaled = new Float64Array(rowCount);
    for (let row = 0; row < rowCount; row++) scaled[row] = (column[row] - centre) / scale;
    return scaled;
  });
  return { columns };
}
