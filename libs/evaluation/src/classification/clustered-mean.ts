export interface Estimate {
  count: number;
  /** Null when there are no values. */
  mean: number | null;
  /** The 95% confidence interval, or null when too few clusters have values to give one. */
  interval: [number, number] | null;
}

const FEWEST_CLUSTERS = 10;
const Z_95 = 1.959964;

/**
 * A mean whose interval allows for dependence within each cluster, such as neighbouring rows whose labels
 * overlap. Treating those as independent would make luck look like skill.
 */
export class ClusteredMean {
  readonly #clusters = new Map<number, { sum: number; count: number }>();

  add(cluster: number, value: number): void {
    const totals = this.#clusters.get(cluster) ?? { sum: 0, count: 0 };
    if (totals.count === 0) this.#clusters.set(cluster, totals);
    totals.sum += value;
    totals.count++;
  }

  estimate(): Estimate {
    const clusters = [...this.#clusters.values()];
    const count = clusters.reduce((total, cluster) => total + cluster.count, 0);
    if (count === 0) return { count, mean: null, interval: null };
    const mean = clusters.reduce((total, { sum }) => total + sum, 0) / count;
    if (clusters.length < FEWEST_CLUSTERS) return { count, mean, interval: null };

    const freedom = clusters.length - 1;
    const squares = clusters.reduce((total, cluster) => total + (cluster.sum - mean * cluster.count) ** 2, 0);
    const error = Math.sqrt((squares * clusters.length) / freedom) / count;
    // Student's t, to first order in 1 / freedom.
    const reach = error * (Z_95 + (Z_95 ** 3 + Z_95) / (4 * freedom));
    return { count, mean, interval: [mean - reach, mean + reach] };
  }
}
