import { scratchFolder } from '@rangecast/testing';
import { startArchive, startBinance } from '@rangecast/testing/exchange';
import { onTestFinished } from 'vitest';
import { loadCandles } from './index.ts';
import { at } from './market.fixture.ts';

/** Stand-ins that serve `candles`, an empty home, a clock to move and a record of every pause. */
export async function exchangeWith(candles, now, symbol = 'BTCUSDT') {
  const clock = { now: at(now) };
  const market = { candles: { [symbol]: candles }, now: () => clock.now };
  const [binance, archive] = [await startBinance(market), await startArchive(market)];
  onTestFinished(() => Promise.all([binance.close(), archive.close()]));
  const [home, pauses] = [scratchFolder(), []];
  const request = (options = {}) => ({
    symbol,
    home,
    now: clock.now,
    endpoints: { binance_url: binance.url, archive_url: archive.url, dukascopy_url: 'http://127.0.0.1:1' },
    sleep: async (ms) => void pauses.push(ms),
    ...options,
  });
  return { binance, archive, clock, home, pauses, request, load: (options) => loadCandles(request(options)) };
}
