/** Interpolates between neighbours, as NumPy does by default. */
function quantileOfSorted(sorted: ArrayLike<number>, probability: number): number {
  const rank = probability * (sorted.length - 1);
  const below = Math.floor(rank);
  return sorted[below] + (rank - below) * (sorted[Math.ceil(rank)] - sorted[below]);
}

export function quantiles(values: ArrayLike<number>, probabilities: number[]): number[] {
  const sorted = new Float64Array(values).sort();
  return probabilities.map((probability) => quantileOfSorted(sorted, probability));
}

/** Quickselect for the smallest value with at least `target` weight at or below it. It reorders both arrays. */
function selectByWeight(values: Float64Array, weights: Float64Array, target: number): number {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const pivot = values[(low + high) >> 1];
    let left = low - 1;
    let right = high + 1;
    for (;;) {
      while (values[++left] < pivot);
      while (values[--right] > pivot);
      if (left >= right) break;
      const value = values[left];
      const weight = weights[left];
      values[left] = values[right];
      weights[left] = weights[right];
      values[right] = value;
      weights[right] = weight;
    }
    let weightBelow = 0;
    for (let row = low; row <= right; row++) weightBelow += weights[row];
    if (weightBelow >= target) high = right;
    else {
      target -= weightBelow;
      low = right + 1;
    }
  }
  return values[low];
}

export function median(values: ArrayLike<number>): number {
  const atRank = (rank: number): number =>
    selectByWeight(new Float64Array(values), new Float64Array(values.length).fill(1), rank);
  const middle = (values.length + 1) / 2;
  return (atRank(Math.floor(middle)) + atRank(Math.ceil(middle))) / 2;
}

/**
 * The multiple of `scale` with the least absolute error against `actual`, which is the median of their ratios
 * weighted by the scale. Undefined when the scale is zero throughout.
 */
export function bestMultiple(actual: ArrayLike<number>, scale: ArrayLike<number>): number | undefined {
  const ratios = new Float64Array(actual.length);
  const weights = new Float64Array(actual.length);
  let count = 0;
  let total = 0;
  for (let row = 0; row < actual.length; row++) {
    if (!(scale[row] > 0)) continue;
    ratios[count] = actual[row] / scale[row];
    total += weights[count++] = scale[row];
  }
  return count > 0 ? selectByWeight(ratios.subarray(0, count), weights, total / 2) : undefined;
}
