import type { HttpBindings } from '@hono/node-server';
import { RangecastError } from '@rangecast/errors';
import { bodyLimit } from 'hono/body-limit';
import type { Services } from '../services.ts';
import { gatekeeper } from './access.ts';
import { errorReply } from './errors.ts';
import type { AppEnv } from './operation.ts';
import { rateLimiter } from './rate-limit.ts';

/** The checks in order of cost, so that no body is read for a request that is refused. */
export function admission(services: Services): AppEnv['Variables']['admit'] {
  const { max_body_bytes, requests_per_minute } = services.config;
  const countRequest = rateLimiter(requests_per_minute, services.now);
  const refusalOf = gatekeeper(services);
  const tooLarge = `The body is over ${max_body_bytes} bytes. Send fewer rows, or raise api.max_body_bytes.`;
  const limitBody = bodyLimit({
    maxSize: max_body_bytes,
    onError: (c) => errorReply(c, new RangecastError('limit_exceeded', tooLarge)),
  });
  return async (c, access) => {
    if (access !== 'open')
      countRequest((c.env as HttpBindings | undefined)?.incoming.socket.remoteAddress ?? '');
    const refusal = refusalOf(c, access);
    if (refusal || c.req.method !== 'POST') return refusal;
    return (await limitBody(c, async () => {})) ?? undefined;
  };
}
