export { startArchive } from './archive.ts';
export { type BinanceStandIn, type CandleColumns, type Market, startBinance } from './binance.ts';
export { startDukascopy } from './dukascopy.ts';
export type { Failure, StandIn } from './server.ts';
