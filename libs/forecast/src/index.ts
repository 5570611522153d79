export { type Backtest, backtest, type BacktestSummary } from './backtest/backtest.ts';
export type { Estimates, HorizonSummary } from './backtest/summarise.ts';
export type { ForecastContext, Surroundings } from './context.ts';
export * from './options/index.ts';
export * from './predict/index.ts';
export type { RangeFields, RangeMetadata } from './train/metadata.ts';
export type { SymbolTraining } from './train/train-symbol.ts';
export {
  checkTrainingData,
  type SymbolFailure,
  type SymbolResult,
  type TrainHooks,
  trainSymbols,
} from './train/train-symbols.ts';
export { tune, type Tuning } from './tune/tune.ts';
