import { once } from 'node:events';
import { openRunner } from '@rangecast/runs';
import { startScheduler } from '@rangecast/scheduler';
import { interruptSignal, type Session } from '../session.ts';
import { serviceLog } from './service-log.ts';

/** Under the ten seconds that Docker allows between SIGTERM and SIGKILL. */
const DRAIN_MS = 8000;

export async function schedule(
  { home, endpoints, redisUrl, json }: Session,
  { threads }: { threads?: number },
): Promise<void> {
  const interrupted = once(interruptSignal(), 'abort');
  const runner = await openRunner({ home, endpoints, redisUrl, threads });
  let closed: Promise<void> | undefined;
  try {
    const log = serviceLog(json);
    const scheduler = startScheduler({ runner, log });
    const { cron, timezone } = runner.context.config.scheduler;
    log(`The scheduler has started, with the timetable "${cron}" in ${timezone}.`);
    await interrupted;
    log('Stopping.');
    closed = scheduler.close();
  } finally {
    await Promise.all([closed, runner.close({ drainMs: DRAIN_MS })]);
  }
}
