import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DEMO_SYMBOL, intervalMs } from '@rangecast/notation';
import { BinanceClient } from './binance/rest.ts';
import { DAY_MS, floorTo } from './calendar.ts';
import { demoCandles } from './demo/candles.ts';
import { candlesFrom } from './read/memory.ts';
import { type CandleRequest, type Source, spanOf, symbolOf } from './request.ts';
import { resample } from './resample.ts';
import { blankCandles, type Candles, compact, concatenate, firstAtOrAfter, viewRows } from './series.ts';

export interface LoadedCandles {
  candles: Candles;
  interval_ms: number;
  source: Source;
  notes: string[];
}

export async function loadCandles(request: CandleRequest): Promise<LoadedCandles> {
  const { count = Infinity, before = 0, file } = request;
  const interval_ms = intervalMs(request.interval ?? '5m');
  const [from, to] = spanOf(request);
  const end = floorTo(to, interval_ms);
  const wanted = Math.max(from - before * interval_ms, end - count * interval_ms);
  const start = Number.isFinite(wanted) ? wanted : end - 365 * DAY_MS;
  let all: Candles;
  let source: Source;
  if (file?.length) {
    const bytes = readFileSync(file[0]);
    const lines = (bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString().split('\n');
    all = candlesFrom(lines.filter((line) => /^\d/.test(line)).map((line) => line.split(',', 6)));
    source = { kind: 'file', label: basename(file[0]), simulated: false };
  } else if (symbolOf(request) === DEMO_SYMBOL) {
    all = resample(demoCandles([start, end]), 300_000, interval_ms);
    source = { kind: 'demo', label: 'DEMO (simulated)', simulated: true };
  } else {
    const client = new BinanceClient(symbolOf(request), request.endpoints?.binance_url, request);
    const parts = [blankCandles(0)];
    for (let next = start; next < end;) {
      const { candles, knownTo } = await client.page(interval_ms, [next, end]);
      parts.push(candles);
      next = knownTo > next ? knownTo : end;
    }
    all = concatenate(parts);
    source = { kind: 'binance', label: 'Binance spot', simulated: false };
  }
  const last = firstAtOrAfter(all.time, to - interval_ms + 1);
  const first = Math.max(0, firstAtOrAfter(all.time, from) - before, last - count);
  return { candles: compact(viewRows(all, first, last)), interval_ms, source, notes: [] };
}
