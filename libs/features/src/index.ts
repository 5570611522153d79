export { type CandleColumns, sliceCandles } from './candles.ts';
export { computeFeatures, type FeatureColumns, featureNames, WARM_UP } from './feature-columns.ts';
export { ANCHOR_HORIZONS, FEATURES_VERSION, type FeatureSet, MAX_LAG } from './formulas.ts';
export { LOOKBACK } from './ingredients.ts';
export { candlesAhead, computeTargets, type Targets, type TargetWindow, unbrokenRuns } from './targets.ts';
