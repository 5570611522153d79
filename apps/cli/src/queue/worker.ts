import { once } from 'node:events';
import { RangecastError } from '@rangecast/errors';
import { startWorker } from '@rangecast/runs';
import { interruptSignal, type Session } from '../session.ts';
import { serviceLog } from './service-log.ts';

export async function work({ redisUrl, json }: Session, { threads }: { threads?: number }): Promise<void> {
  if (!redisUrl)
    throw new RangecastError(
      'invalid_input',
      'A worker needs a queue. Set RANGECAST_REDIS_URL, such as redis://host:6379.',
    );
  const log = serviceLog(json);
  const interrupted = once(interruptSignal(), 'abort');
  const worker = await startWorker({ redisUrl, threads, log });
  log(`Worker ${worker.name} is ready: version ${worker.version}, threads ${worker.threads}.`);
  await interrupted;
  log('Stopping once the tasks in hand are done.');
  await worker.close();
}
