import type { BarSide, TickBars } from './bars.ts';

const WINDOWS = [5, 20, 100];

/** A row needs this many earlier bars in its own session. */
export const LOOK_BACK_BARS = 100;

export type Measure = 'volume' | 'return' | 'transactions';

export interface FeatureSet {
  /** 20 keeps the bid and the ask apart; 11 averages them. */
  inputs: 20 | 11;
  /** Without volumes, the columns that measure them are left out. */
  has_volume: boolean;
}

export interface TickFeature {
  name: string;
  /** The thesis's name for it, F1 to F11. */
  code: string;
  measure: Measure;
  window: number;
  side: 'bid' | 'ask' | 'mean' | 'total';
}

const MEASURES: Measure[] = ['volume', 'return', 'transactions'];

export function tickFeatures({ inputs, has_volume }: FeatureSet): TickFeature[] {
  const sides: TickFeature['side'][] = inputs === 20 ? ['bid', 'ask'] : ['mean'];
  const groups = MEASURES.flatMap((measure) => [
    ...WINDOWS.map((window) => sides.map((side) => ({ measure, window, side }))),
    ...(measure === 'return' ? [] : [[{ measure, window: LOOK_BACK_BARS, side: 'total' as const }]]),
  ]);
  return groups
    .flatMap((group, place) =>
      group.map((feature) => ({
        name: `${feature.side === 'mean' ? '' : `${feature.side}_`}${feature.measure}_${feature.window}`,
        code: `F${place + 1}`,
        ...feature,
      })),
    )
    .filter(({ measure }) => has_volume || measure !== 'volume');
}

/**
 * Writes one side's mean of each measure over each window, as [measure][window], from `offset`.
 * Each row is summed afresh, so that its values do not depend on where the file began.
 */
function writeMeans(
  { price, volume, transactions }: BarSide,
  bar: number,
  means: Float64Array,
  offset: number,
): void {
  let [volumeSum, transactionSum, back] = [0, 0, 0];
  for (let place = 0; place < WINDOWS.length; place++) {
    const window = WINDOWS[place];
    for (; back < window; back++) {
      volumeSum += volume[bar - back];
      transactionSum += transactions[bar - back];
    }
    means[offset + place] = volumeSum / window;
    means[offset + WINDOWS.length + place] = Math.log(price[bar] / price[bar - window]) / window;
    means[offset + 2 * WINDOWS.length + place] = transactionSum / window;
  }
}

const SIDE_WEIGHTS = { bid: [1, 0], ask: [0, 1], mean: [0.5, 0.5], total: [1, 1] };

/** The features of the bars in `rows`. Each value uses its own bar and earlier ones only. */
export function featureColumns(bars: TickBars, rows: Uint32Array, features: TickFeature[]): Float32Array[] {
  const perSide = MEASURES.length * WINDOWS.length;
  const means = new Float64Array(2 * perSide);
  const slots = features.map(
    ({ measure, window }) => MEASURES.indexOf(measure) * WINDOWS.length + WINDOWS.indexOf(window),
  );
  const [bidWeights, askWeights] = [0, 1].map((place) =>
    Float64Array.from(features, ({ side }) => SIDE_WEIGHTS[side][place]),
  );
  const columns = features.map(() => new Float32Array(rows.length));
  for (let row = 0; row < rows.length; row++) {
    writeMeans(bars.bid, rows[row], means, 0);
    writeMeans(bars.ask, rows[row], means, perSide);
    for (let column = 0; column < slots.length; column++)
      columns[column][row] =
        bidWeights[column] * means[slots[column]] + askWeights[column] * means[perSide + slots[column]];
  }
  return columns;
}
