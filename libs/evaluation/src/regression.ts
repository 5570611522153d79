export interface RegressionScores {
  mae: number;
  rmse: number;
  /** Null when the actual values do not vary, since R² is then undefined. */
  r2: number | null;
}

export function scoreRegression(actual: ArrayLike<number>, forecast: ArrayLike<number>): RegressionScores {
  const rows = actual.length;
  // Measuring from the first value keeps the variance of a constant series at exactly zero.
  let offsetSum = 0;
  for (let row = 0; row < rows; row++) offsetSum += actual[row] - actual[0];
  const mean = actual[0] + offsetSum / rows;

  let absolute = 0;
  let squared = 0;
  let spread = 0;
  for (let row = 0; row < rows; row++) {
    const error = actual[row] - forecast[row];
    absolute += Math.abs(error);
    squared += error * error;
    spread += (actual[row] - mean) ** 2;
  }
  return {
    mae: absolute / rows,
    rmse: Math.sqrt(squared / rows),
    r2: spread > 0 ? 1 - squared / spread : null,
  };
}
