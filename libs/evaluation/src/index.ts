export { bootstrapSums, type Estimate } from './bootstrap.ts';
export { type Advantage, pairedAdvantage } from './comparison.ts';
export { intervalScore, pinballLoss, skill } from './losses.ts';
export { bestMultiple, median, quantiles } from './quantiles.ts';
export { type RegressionScores, scoreRegression } from './regression.ts';
export { type RowRange, splitByTime, type SplitShares, type TimeSplit } from './split.ts';
