import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { RangecastError } from '@rangecast/errors';
import type { Context } from 'hono';
import { isLoopback } from '../config.ts';
import type { AppOptions } from '../services.ts';
import { errorReply } from './errors.ts';

/** `open` routes hold no data. `admin` routes change state. */
export type Access = 'open' | 'read' | 'admin';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Gives a function that returns the refusal of a request, or undefined to let it in. */
export function gatekeeper({
  token,
  config,
}: AppOptions): (c: Context, access: Access) => Response | undefined {
  const expected = digest(token);
  const checksHost = isLoopback(config.host) || config.allowed_hosts.length > 0;

  // A web page can point a name of its own at this machine and then read from it (DNS rebinding).
  // It cannot do so with an address, or with localhost.
  function isOwnHost(url: string): boolean {
    const { hostname } = new URL(url);
    const isAddress = isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;
    return isAddress || hostname === 'localhost' || config.allowed_hosts.includes(hostname);
  }

  return (c, access) => {
    if (access === 'open') return undefined;
    const given = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (given && timingSafeEqual(digest(given), expected)) return undefined;
    const refuse = (message: string, status?: 403): Response =>
      errorReply(c, new RangecastError('unauthorized', message), status);
    if (access === 'admin' || !config.public_reads)
      return refuse(
        `${given ? 'The token is wrong' : 'This request needs the token'}. Send "Authorization: Bearer TOKEN", with RANGECAST_API_TOKEN or the contents of runs/api_token.`,
      );
    if (checksHost && !isOwnHost(c.req.url))
      return refuse(
        'This server does not answer under that host name. Send the token, or add the name to api.allowed_hosts in rangecast.config.json.',
        403,
      );
    return undefined;
  };
}
