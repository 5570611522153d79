import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '@rangecast/kernels';
import { openRunner } from '@rangecast/runs';
import { scratchFolder } from '@rangecast/testing';
import { walkCandles } from '@rangecast/testing/candles';
import { startBinance } from '@rangecast/testing/exchange';
import { onTestFinished, vi } from 'vitest';
import { apiConfig, createLog, startServer } from './index.ts';

export const TOKEN = 'token-of-the-tests';
export const CANDLE_MS = 300_000;
export const WALK = walkCandles(4000, seededRandom(7));

/**
 * A server on loopback, over a stand-in for Binance, that lasts for one test. Both read `clock.now`,
 * which starts a second after the close of the candle that has 200 more behind it.
 */
export async function startService({
  candles = { BTCUSDT: WALK },
  config = {},
  home = scratchFolder(),
  host,
} = {}) {
  const clock = { now: Object.values(candles)[0].time.at(-200) + 1000 };
  const now = () => clock.now;
  const binance = await startBinance({ candles, now });
  const endpoints = { binance_url: binance.url, archive_url: binance.url, dukascopy_url: binance.url };
  writeFileSync(join(home, 'rangecast.config.json'), JSON.stringify(config));
  const runner = await openRunner({ home, endpoints, now, threads: 1, background: true });
  const logged = [];
  const log = createLog('debug', { write: (line) => logged.push(line) });
  const settings = { ...apiConfig(runner.context.config.api, { host }), host: '127.0.0.1', port: 0 };
  const server = await startServer({ runner, config: settings, token: TOKEN, log });
  let closed;
  const close = () =>
    (closed ??= server.close(1000).then(() => Promise.all([runner.close(), binance.close()])));
  onTestFinished(close);

  async function call(method, path, { body, token } = {}) {
    const response = await fetch(server.url + path, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, text, body: isJson && JSON.parse(text) };
  }
  const get = (path, options) => call('GET', path, options);
  const post = (path, body, options) => call('POST', path, { body, token: TOKEN, ...options });

  const ended = (id) =>
    vi.waitUntil(
      async () => {
        const { body } = await get(`/api/runs/${id}`, { token: TOKEN });
        return body.status !== 'running' && body;
      },
      { timeout: 100_000, interval: 20 },
    );

  async function train(symbol = 'BTCUSDT', options = {}) {
    const { body } = await post(`/api/train/${symbol}`, options);
    if (body.error) throw new Error(body.error.message);
    return ended(body.run_id);
  }

  return { url: server.url, home, clock, binance, runner, logged, get, post, ended, train, close };
}

/** A training that lasts until it is stopped. */
export const ENDLESS = { recipe: 'standard', xgb_params: { n_estimators: 100_000, learning_rate: 0.0001 } };
