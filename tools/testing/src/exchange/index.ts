export { type BinanceStandIn, type CandleColumns, type Market, startBinance } from './binance.ts';
export type { Failure, StandIn } from './server.ts';
