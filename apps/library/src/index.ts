export { type ErrorCode, RangecastError } from '@rangecast/errors';
export type {
  BacktestSummary,
  Forecast,
  Forecaster,
  Prediction,
  PredictOptions,
  RangeMetadata,
  SymbolResult,
  SymbolTraining,
  Tuning,
} from '@rangecast/forecast';
export { computeFeatures, type FeatureOptions } from './features.ts';
export { type ForecasterOptions, loadForecaster } from './forecaster.ts';
export { openRangecast, type Rangecast, type RangecastOptions, type RunOptions } from './workflows.ts';
export * from './study.ts';
