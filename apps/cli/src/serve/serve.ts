import { once } from 'node:events';
import {
  type Address,
  apiConfig,
  type ApiServer,
  createLog,
  resolveToken,
  startServer,
} from '@rangecast/api';
import { asRangecastError } from '@rangecast/errors';
import { DEMO_SYMBOL } from '@rangecast/notation';
import { listSymbols } from '@rangecast/registry';
import { openRunner } from '@rangecast/runs';
import { type Scheduler, startScheduler } from '@rangecast/scheduler';
import { interruptSignal, type Session } from '../session.ts';
import { printJson, printLines } from '../terminal.ts';
import { isLive, trainDemo } from './demo.ts';

interface ServeOptions extends Address {
  demo?: boolean;
  threads?: number;
}

/** Under the ten seconds that Docker allows between SIGTERM and SIGKILL. */
const DRAIN_MS = 8000;

function announce({ home, json }: Session, url: string, readsNeedToken: boolean, tokenFile?: string): void {
  const symbol = [DEMO_SYMBOL, ...listSymbols(home)].find((name) => isLive(home, name));
  const token = tokenFile ? `$(cat '${tokenFile.replaceAll("'", "'\\''")}')` : '$RANGECAST_API_TOKEN';
  const header = `-H "Authorization: Bearer ${token}" `;
  const curl = symbol
    ? `curl ${readsNeedToken ? header : ''}${url}/api/predict/${encodeURIComponent(symbol)}`
    : `curl -X POST ${header}${url}/api/train/${DEMO_SYMBOL}`;
  if (json) return printJson({ url, token_file: tokenFile ?? null, curl });
  printLines(
    `Dashboard  ${url}`,
    `Reference  ${url}/api/docs`,
    `Token      ${tokenFile ? `in ${tokenFile}` : 'from RANGECAST_API_TOKEN'}`,
    '',
    `  ${curl}`,
    '',
  );
}

export async function serve(session: Session, { demo, threads, ...address }: ServeOptions): Promise<void> {
  const { home, endpoints, redisUrl, apiToken } = session;
  const stopping = interruptSignal();
  const stopped = once(stopping, 'abort');
  const runner = await openRunner({ home, endpoints, redisUrl, threads, background: true });
  let server: ApiServer | undefined;
  let scheduler: Scheduler | undefined;
  try {
    const config = apiConfig(runner.context.config.api, address);
    const log = createLog(config.log_level);
    const { token, file } = resolveToken(home, apiToken);
    if (demo)
      await trainDemo(runner, stopping).catch((thrown) =>
        log.warn({ error: asRangecastError(thrown) }, 'DEMO was not trained.'),
      );
    server = await startServer({ runner, config, token, log });
    if (runner.context.config.scheduler.enabled)
      scheduler = startScheduler({
        runner,
        log: (message, fields = {}) => log['error' in fields ? 'warn' : 'info'](fields, message),
      });
    log.info({ url: server.url, host: config.host, public_reads: config.public_reads }, 'Listening.');
    announce(session, server.url, !config.public_reads, file);
    await stopped;
    log.info('Shutting down.');
  } finally {
    // Requests may need the threads, so the runner closes after the server, with the time that is left.
    const deadline = performance.now() + DRAIN_MS;
    await Promise.all([
      scheduler?.close(),
      Promise.resolve(server?.close(DRAIN_MS / 2)).then(() =>
        runner.close({ drainMs: deadline - performance.now() }),
      ),
    ]);
  }
}
