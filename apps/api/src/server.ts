import { once, setMaxListeners } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { RangecastError } from '@rangecast/errors';
import { createApp } from './app.ts';
import type { ApiConfig } from './config.ts';
import type { AppOptions } from './services.ts';

export interface ApiServer {
  /** An address that works from this machine. */
  url: string;
  /** Takes no new connections, ends the streams, and gives the requests in hand `drainMs` to finish. */
  close(drainMs: number): Promise<void>;
}

const SWEEP_MS = 25;

async function listen(server: Server, { host, port }: ApiConfig): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'the port is in use' : code;
    throw new RangecastError(
      'invalid_input',
      `Cannot listen on ${host} port ${port}: ${cause}. Choose another --port or --host.`,
    );
  }
  const { address, port: chosen } = server.address() as AddressInfo;
  const reachable = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : address;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${chosen}`;
}

export async function startServer(options: Omit<AppOptions, 'draining'>): Promise<ApiServer> {
  const draining = new AbortController();
  setMaxListeners(0, draining.signal);
  const answer = getRequestListener(createApp({ ...options, draining: draining.signal }).fetch);
  const server = createServer((request, response) => {
    response.setHeader('Cache-Control', 'no-store').setHeader('X-Content-Type-Options', 'nosniff');
    if (draining.signal.aborted) response.setHeader('Connection', 'close');
    void answer(request, response);
  });
  return {
    url: await listen(server, options.config),
    async close(drainMs) {
      draining.abort();
      // Node closes only the connections that are idle now, and would wait for the others' keep-alive to lapse.
      const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
      const deadline = setTimeout(() => server.closeAllConnections(), drainMs);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
