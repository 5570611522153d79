import { setTimeout as sleep } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';
import { RangecastError } from '@rangecast/errors';
import { taskHandler } from './worker/index.ts';

export const echo = { name: 'test.echo', run: (input) => input };
export const where = { name: 'test.where', local: true, run: () => threadId };
export const crash = { name: 'test.crash', run: () => process.exit(1) };
export const slow = { name: 'test.slow', run: (ms, { progress }) => (progress(0.5), sleep(ms, ms)) };
export const sum = {
  name: 'test.sum',
  run: ({ values }) => values.reduce((total, value) => total + value, 0),
};
export const refuse = {
  name: 'test.refuse',
  run() {
    throw new RangecastError('invalid_data', 'Line 3 is bad.', { details: { line: 3 } });
  },
};
/** Never ends by itself. A deaf one does not look for a cancellation either. */
export const spin = {
  name: 'test.spin',
  run({ deaf }, { progress }) {
    progress(0.25);
    for (;;) if (!deaf) progress(0.25);
  },
};

export default taskHandler({ test: async () => [echo, where, crash, slow, sum, refuse, spin] });
