export { findGaps, type Gap } from './gaps.ts';
export { loadCandles, type LoadedCandles } from './load-candles.ts';
export { type LoadedTicks, loadTicks, streamTicks, type TickStream } from './load-ticks.ts';
export type { Endpoints, SourceOptions } from './options/index.ts';
export { candlesFrom, ticksFrom } from './read/memory.ts';
export type { CandleRequest, Source, TickRequest } from './request.ts';
export type { Candles, Ticks } from './series.ts';
export type { Column, Columns } from './write/columns.ts';
export { tableFormatOf, writeTable } from './write/write-table.ts';
