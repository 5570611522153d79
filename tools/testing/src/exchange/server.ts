import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Bytes and text go as they are; anything else goes as JSON. */
  body?: unknown;
}

/** An answer to give in place of the right one. `drop` closes the connection, and `hang` never answers. */
export type Failure = Answer | 'drop' | 'hang';

export interface StandIn {
  url: string;
  /** Every request so far, failed ones included. */
  requests: URL[];
  /** Fails the next `times` requests (all, by default) after letting `after` pass. */
  fail(failure: Failure, options?: { times?: number; after?: number }): void;
  recover(): void;
  close(): Promise<void>;
}

/** A server on a free loopback port. */
export async function startStandIn(answer: (url: URL) => Answer): Promise<StandIn> {
  const requests: URL[] = [];
  let trouble: { failure: Failure; times: number; after: number } | undefined;
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? '/', 'http://127.0.0.1');
    requests.push(url);
    const outcome = trouble && trouble.after-- <= 0 && trouble.times-- > 0 ? trouble.failure : answer(url);
    if (outcome === 'drop') response.destroy();
    if (typeof outcome === 'string') return;
    const { status = 200, headers, body = '' } = outcome;
    response.writeHead(status, headers);
    response.end(typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    fail: (failure, { times = Infinity, after = 0 } = {}) => void (trouble = { failure, times, after }),
    recover: () => void (trouble = undefined),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
