import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { trainRequestSchema } from '@rangecast/forecast';
import { seededRandom } from '@rangecast/kernels';
import { readMetadata } from '@rangecast/registry';
import { openRunner } from '@rangecast/runs';
import { schedulerStatus } from '@rangecast/runs/schedule';
import { scratchFolder } from '@rangecast/testing';
import { walkCandles } from '@rangecast/testing/candles';
import { startBinance } from '@rangecast/testing/exchange';
import { onTestFinished } from 'vitest';
import { startScheduler } from './index.ts';

export const CALM = walkCandles(12_000, seededRandom(1));
/** Six times as volatile from Thursday 11 January. */
const STORMY = walkCandles(12_000, seededRandom(2), (time) => (time < Date.UTC(2024, 0, 11) ? 0.001 : 0.006));

const HORIZONS = { scalping: 6, intraday: 18 };

/** A home folder, an exchange and a runner on one clock, which starts on Wednesday 10 January 2024. */
export async function openDesk(config = {}) {
  let time = Date.UTC(2024, 0, 10);
  const now = () => time;
  const home = scratchFolder();
  const configure = (settings) =>
    writeFileSync(join(home, 'rangecast.config.json'), JSON.stringify({ horizons: HORIZONS, ...settings }));
  configure(config);
  const binance = await startBinance({ candles: { CALM, OTHER: CALM, STORMY }, now });
  const runner = await openRunner({ home, threads: 1, now, endpoints: { binance_url: binance.url } });
  onTestFinished(() => runner.close().then(() => binance.close()));

  /** Resolves when the scheduler first sleeps. `wakeAt` moves the clock and waits for its next sleep. */
  async function start() {
    let wake, onSleep;
    const lines = [];
    const nextSleep = () => new Promise((resolve) => (onSleep = resolve));
    const sleep = (ms, signal) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        signal.onabort = () => reject(signal.reason);
        wake = resolve;
        onSleep(ms);
      });
    const asleep = nextSleep();
    const scheduler = startScheduler({ runner, sleep, log: (line) => lines.push(line) });
    onTestFinished(() => scheduler.close());
    await asleep;
    function wakeAt(instant) {
      time = Date.parse(instant);
      const asleep = nextSleep();
      wake();
      return asleep;
    }
    return { ...scheduler, wakeAt, lines };
  }

  return {
    home,
    binance,
    runner,
    configure,
    start,
    setTime: (instant) => void (time = Date.parse(instant)),
    status: () => schedulerStatus(home),
    history: () =>
      schedulerStatus(home).retrainings.map(
        ({ symbol, trigger, status }) => `${symbol} ${trigger} ${status}`,
      ),
    live: (symbol, horizon = 'scalping') => readMetadata(home, symbol, horizon),
    train: async (symbol, request = {}) =>
      (await runner.startTraining(trainRequestSchema.parse({ symbols: [symbol], samples: 200, ...request })))
        .done,
  };
}
