import { setTimeout as delay } from 'node:timers/promises';
import { RangecastError } from '@rangecast/errors';

export interface Reply {
  status: number;
  headers: Headers;
  body: Buffer;
}

/** How patient a client is. Tests pass their own `sleep`. */
export interface Patience {
  signal?: AbortSignal;
  /** Epoch ms; the default is the system's clock. */
  now?: number;
  timeoutMs?: number;
  sleep?: (ms: number) => Promise<unknown>;
}

const ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 250;
/** A server that asks for a longer pause is reported to the user, not waited for. */
const LONGEST_WAIT_MS = 120_000;

/** Asking a server again before its Retry-After has passed lengthens a ban, so its refusal is replayed instead. */
const bans = new Map<string, { until: number; reply: Reply }>();

export function pause(ms: number, { signal, sleep }: Patience): Promise<unknown> {
  return sleep ? sleep(ms) : delay(ms, undefined, { signal });
}

/** What Retry-After asks for, or 0. */
export function retryAfterMs({ headers }: Reply): number {
  const value = headers.get('retry-after') ?? '';
  return Math.max(0, /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

async function getOnce(url: URL, { signal, timeoutMs = 15_000 }: Patience): Promise<Reply> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
  try {
    const response = await fetch(url, {
      signal: AbortSignal.any(signal ? [signal, silence.signal] : [silence.signal]),
    });
    const chunks: Uint8Array[] = [];
    // The timeout is for silence, so that a large file survives a slow line.
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      timer.refresh();
    }
    return { status: response.status, headers: response.headers, body: Buffer.concat(chunks) };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * GETs a URL, and tries again after a network failure, a 429 or a 5xx. Any other reply, or the last one,
 * is the caller's to judge. `advice` ends the message when the service cannot be reached.
 */
export async function get(service: string, url: URL, advice: string, patience: Patience): Promise<Reply> {
  const { signal, now = Date.now() } = patience;
  const ban = bans.get(url.origin);
  if (ban && now < ban.until) return ban.reply;
  for (let attempt = 1; ; attempt++) {
    let waitMs = FIRST_BACKOFF_MS * 2 ** (attempt - 1);
    try {
      const reply = await getOnce(url, patience);
      waitMs = Math.max(waitMs, retryAfterMs(reply));
      const isPassing = reply.status === 429 || reply.status >= 500;
      if (!isPassing || attempt >= ATTEMPTS || waitMs > LONGEST_WAIT_MS) {
        if (reply.status >= 400 && retryAfterMs(reply) > 0)
          bans.set(url.origin, { until: now + retryAfterMs(reply), reply });
        return reply;
      }
    } catch (thrown) {
      signal?.throwIfAborted();
      const cause = ((thrown as Error).cause ?? thrown) as NodeJS.ErrnoException;
      // With no route, name or listener, asking again at once only delays the answer.
      const isHopeless = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|bad port)$/.test(
        cause.code ?? cause.message,
      );
      if (isHopeless || attempt >= ATTEMPTS)
        throw new RangecastError(
          'exchange_unreachable',
          `Cannot reach ${service} at ${url.host} (${cause.code ?? cause.message}). ${advice}`,
          { cause },
        );
    }
    await pause(waitMs, patience);
  }
}

/** `path` under a base address, which may have a path of its own. */
export function urlUnder(base: string, path: string): URL {
  const address = `${base.replace(/\/+$/, '')}/${path}`;
  if (/^https?:\/\//i.test(base) && URL.canParse(address)) return new URL(address);
  throw new RangecastError(
    'invalid_input',
    `${JSON.stringify(base)} is not an address. Begin it with https://.`,
  );
}
