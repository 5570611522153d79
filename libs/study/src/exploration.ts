import { LOOK_BACK_BARS, type TickBars, type TickFeature } from '@rangecast/features/ticks';
import { deviation, greatest, mean } from 'd3-array';
import { quartiles } from './rows/clean.ts';
import { type Sample, thinned } from './rows/sample.ts';

// What the report draws of the data. None of it reaches a model.

export interface Distribution extends TickFeature {
  box: { low: number; q1: number; median: number; q3: number; high: number; outliers: number[] };
  outlier_share: number;
  edges: number[];
  counts: number[];
}

type SideSeries = Record<keyof TickBars['bid'], number[]>;

export interface Exploration {
  bar_s: number;
  ahead_s: number;
  /** The first bars of the longest session. */
  excerpt: { time: number[]; bid: SideSeries; ask: SideSeries };
  distributions: Distribution[];
  /** Pearson's r, or null for a constant column. The last name is the label. */
  correlations: { names: string[]; values: (number | null)[][] };
}

const EXCERPT_BARS = 10 * LOOK_BACK_BARS;
const MOST_ROWS = 30_000;
const HISTOGRAM_BINS = 40;
const DRAWN_OUTLIERS = 25;

/** Float noise would only make the JSON longer. */
const short = (value: number): number => Number(value.toPrecision(5));

/** The share of bars without a tick on each day of the week in UTC, from Sunday; null for a day with no bars. */
export function emptyShareByWeekday({ time, empty }: TickBars): (number | null)[] {
  const [bars, empties] = [new Uint32Array(7), new Uint32Array(7)];
  const date = new Date(0);
  for (let bar = 0; bar < time.length; bar++) {
    date.setTime(time[bar]);
    bars[date.getUTCDay()]++;
    empties[date.getUTCDay()] += empty[bar];
  }
  return Array.from(bars, (count, day) => (count > 0 ? empties[day] / count : null));
}

function excerptOf(bars: TickBars): Exploration['excerpt'] {
  const sessions = bars.session_starts.map((start, place) => [
    start,
    bars.session_starts[place + 1] ?? bars.time.length,
  ]);
  const [start, end] = greatest(sessions, ([first, last]) => Math.min(EXCERPT_BARS, last - first)) ?? [0, 0];
  const cut = (column: Float32Array | Float64Array): number[] => [
    ...column.subarray(start, Math.min(end, start + EXCERPT_BARS)),
  ];
  const [bid, ask] = [bars.bid, bars.ask].map(({ price, volume, transactions }) => ({
    price: cut(price),
    volume: cut(volume).map(short),
    transactions: cut(transactions),
  }));
  return { time: cut(bars.time), bid, ask };
}

function distributionOf(feature: TickFeature, cells: Float32Array): Distribution {
  const sorted = cells.toSorted();
  const { fences, ...middle } = quartiles(sorted);
  const inliers = sorted.filter((value) => value >= fences[0] && value <= fences[1]);
  const outliers = sorted.filter((value) => value < fences[0] || value > fences[1]);
  const drawn = Math.min(DRAWN_OUTLIERS, outliers.length);
  const spaced = Array.from(
    { length: drawn },
    (_, place) => outliers[Math.floor(((place + 0.5) * outliers.length) / drawn)],
  );

  // A few extreme values would squeeze the rest into one bin.
  const [low, high] = [0.002, 0.998].map((share) => sorted[Math.floor(share * sorted.length)]);
  // Means of counts lie on a lattice, which bins of any other width would turn into a comb.
  const lattice = feature.measure === 'transactions' ? 1 / feature.window : 0;
  const exactWidth = (high - low) / HISTOGRAM_BINS || 1;
  const width = lattice ? Math.ceil(exactWidth / lattice) * lattice : exactWidth;
  const start = low - lattice / 4;
  const counts = new Array<number>(Math.floor((high - start) / width) + 1).fill(0);
  for (const value of sorted)
    if (value >= low && value <= high) counts[Math.floor((value - start) / width)]++;
  return {
    ...feature,
    box: { low: inliers[0], ...middle, high: inliers[inliers.length - 1], outliers: spaced.map(short) },
    outlier_share: outliers.length / sorted.length,
    edges: Array.from({ length: counts.length + 1 }, (_, edge) => short(start + edge * width)),
    counts,
  };
}

function correlationsOf(columns: Float32Array[]): (number | null)[][] {
  const scores = columns.map((cells) => {
    const [centre, spread] = [mean(cells) ?? 0, deviation(cells)];
    return spread ? cells.map((value) => (value - centre) / spread) : null;
  });
  return scores.map((first) =>
    scores.map((second) => {
      if (!first || !second) return null;
      let sum = 0;
      for (let row = 0; row < first.length; row++) sum += first[row] * second[row];
      return short(sum / (first.length - 1));
    }),
  );
}

export function explore(sample: Sample): Exploration {
  const { bars, features } = sample;
  const rows = thinned(sample.rows, MOST_ROWS);
  const columns = sample.columns(rows).map((cells, column) => ({ feature: features[column], cells }));
  // As in the thesis, the ask side is left out of the matrix, since it mirrors the bid.
  const compared = columns.filter(({ feature }) => feature.side !== 'ask');
  return {
    bar_s: bars.bar_ms / 1000,
    ahead_s: (bars.bar_ms * sample.ahead) / 1000,
    excerpt: excerptOf(bars),
    distributions: columns.map(({ feature, cells }) => distributionOf(feature, cells)),
    correlations: {
      names: [...compared.map(({ feature }) => feature.name), 'label'],
      values: correlationsOf([...compared.map(({ cells }) => cells), new Float32Array(sample.labels(rows))]),
    },
  };
}
