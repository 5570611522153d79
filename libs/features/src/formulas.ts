import { Series } from '@rangecast/kernels/series';
import { ema, type Ingredients, wilder } from './ingredients.ts';

export type Formula = (ingredients: Ingredients) => Series;
type Formulas = Record<string, Formula>;

/** Raise this when a formula changes, so that models trained on the old one are refused. */
export const FEATURES_VERSION = 1;

/** For each horizon in candles, the weights of the five range averages. Fitted with the weekly rhythm. */
const BLEND_WEIGHTS: Record<number, number[]> = {
  6: [0.28, 0.23, 0.13, 0.2, 0.16],
  18: [0.17, 0.19, 0.14, 0.28, 0.22],
  36: [0.12, 0.14, 0.13, 0.33, 0.28],
  72: [0.06, 0.13, 0.07, 0.4, 0.34],
};

/** The horizons that have `plain_range` and `seasonal_range` features. */
export const ANCHOR_HORIZONS = Object.keys(BLEND_WEIGHTS).map(Number);

function family(
  name: string,
  sizes: number[],
  formula: (ingredients: Ingredients, size: number) => Series,
): Formulas {
  return Object.fromEntries(sizes.map((size) => [`${name}_${size}`, (c: Ingredients) => formula(c, size)]));
}

const relative = (value: Series, reference: Series): Series => value.over(reference).minus(1);

/** The population standard deviation. */
function deviation(series: Series, window: number): Series {
  return series.squared().mean(window).minus(series.mean(window).squared()).sqrt();
}

/** Rounding leaves a trace of variance in constant prices, so a window without a change is zeroed outright. */
function bandDeviation({ close, change }: Ingredients): Series {
  const movement = change.squared().mean(19);
  return deviation(close, 20).times(movement.over(movement, 0));
}

function blend(averages: Series[], horizon: number): Series {
  return Series.weightedSum(averages, BLEND_WEIGHTS[horizon]);
}

/** Where `value` stands from `low` (0) to `high` (1). */
function position(value: Series, low: Series, high: Series): Series {
  return value.minus(low).over(high.minus(low), 0.5);
}

const volatility: Formulas = {
  ...family('volatility', [5, 10, 20, 50], (c, n) => deviation(c.returns, n).times(Math.sqrt(n / (n - 1)))),
  ...family('atr', [14, 50], (c, n) => wilder(c.trueRange, n).over(c.close)),
  parkinson_20: (c) =>
    c.logRangeSquared
      .mean(20)
      .times(1 / (4 * Math.LN2))
      .sqrt(),
  garman_klass_20: (c) => {
    const body = c.close
      .over(c.open)
      .log()
      .squared()
      .times(2 * Math.LN2 - 1);
    return c.logRangeSquared.times(0.5).minus(body).mean(20).sqrt();
  },
  range_surge_fast: (c) => c.deseasonedRanges[0].over(c.deseasonedRanges[2], 1),
  range_surge_slow: (c) => c.deseasonedRanges[2].over(c.deseasonedRanges[4], 1),
  ...family('plain_range', ANCHOR_HORIZONS, (c, n) => blend(c.plainRanges, n).times(Math.sqrt(n))),
  ...family('seasonal_range', ANCHOR_HORIZONS, (c, n) =>
    blend(c.deseasonedRanges, n).times(c.usualRangeAhead(n)),
  ),
};

const momentum = family('return', [1, 3, 6, 12, 24, 48], (c, n) => relative(c.close, c.close.lagged(n)));

const movingAverages: Formulas = {
  ...family('sma_ratio', [5, 10, 20, 50], (c, n) => relative(c.close, c.close.mean(n))),
  ...family('ema_ratio', [5, 10, 20, 50], (c, n) => relative(c.close, ema(c.close, n))),
  ...family('sma_slope', [10, 20], (c, n) => {
    const average = c.close.mean(n);
    return relative(average, average.lagged(5));
  }),
  sma_cross_5_20: (c) => relative(c.close.mean(5), c.close.mean(20)),
  ema_cross_10_50: (c) => relative(ema(c.close, 10), ema(c.close, 50)),
};

const indicators: Formulas = {
  // Gains over gains plus losses, written as the net change over the total movement.
  rsi_14: (c) =>
    wilder(c.change, 14)
      .over(wilder(c.change.atLeast(c.change.times(-1)), 14), 0)
      .plus(1)
      .times(50),
  macd: (c) => c.macd.over(c.close),
  macd_signal: (c) => c.macdSignal.over(c.close),
  macd_histogram: (c) => c.macd.minus(c.macdSignal).over(c.close),
  bollinger_position: (c) => c.close.minus(c.close.mean(20)).over(bandDeviation(c).times(4), 0).plus(0.5),
  bollinger_width: (c) => bandDeviation(c).times(4).over(c.close.mean(20)),
};

const highLow: Formulas = {
  high_low_range: (c) => c.high.minus(c.low).over(c.close),
  close_position: (c) => position(c.close, c.low, c.high),
  upper_wick: (c) => c.high.minus(c.open.atLeast(c.close)).over(c.close),
  lower_wick: (c) => c.open.atMost(c.close).minus(c.low).over(c.close),
  distance_to_high_20: (c) => c.high.highest(20).minus(c.close).over(c.close),
  distance_to_low_20: (c) => c.close.minus(c.low.lowest(20)).over(c.close),
  channel_position_50: (c) => position(c.close, c.low.lowest(50), c.high.highest(50)),
};

const calendar: Formulas = { hour_of_day: (c) => c.hourOfDay, day_of_week: (c) => c.dayOfWeek };

const volume: Formulas = {
  volume_ratio_20: (c) => c.volume.over(c.volume.mean(20), 1),
  volume_surprise: (c) => ema(c.volume, 12).over(ema(c.volume, 192), 1),
};

const LAGGED = ['return_1', 'volatility_5', 'rsi_14', 'high_low_range', 'volume_ratio_20'];

/** With this much lag, the slowest lagged feature still looks back no further than the others. */
export const MAX_LAG = 500;

/** What decides a model's columns. */
export interface FeatureSet {
  volume: boolean;
  /** For each, the few features in `LAGGED` are repeated as they were that many candles earlier. */
  lags: number[];
}

export function formulasOf(set: FeatureSet): Formulas {
  const current = {
    ...volatility,
    ...momentum,
    ...movingAverages,
    ...indicators,
    ...highLow,
    ...calendar,
    ...(set.volume && volume),
  };
  const lagged = LAGGED.filter((name) => name in current).map((name) =>
    family(`${name}_lag`, set.lags, (c, lag) => current[name](c).lagged(lag)),
  );
  return Object.assign(current, ...lagged) as Formulas;
}
