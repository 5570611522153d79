export { findGaps, type Gap } from './gaps.ts';
export { loadCandles, type LoadedCandles } from './load-candles.ts';
export type { Endpoints, SourceOptions } from './options/index.ts';
export { candlesFrom } from './read/memory.ts';
export type { CandleRequest, Source, TickRequest } from './request.ts';
export type { Candles, Ticks } from './series.ts';
