import { RangecastError } from '@rangecast/errors';
import { formatInstant } from '@rangecast/notation';
import { CONFIG_FILE, type SchedulerConfig } from '@rangecast/runs/config';
import { Cron } from 'croner';
import { scheduledSymbols } from './models.ts';
import { enqueue, type Shift } from './shift.ts';

/** The first scheduled time after `time`. Throws `invalid_input` for a bad pattern or zone. */
export function nextRunAfter({ cron, timezone }: SchedulerConfig, time: number): number {
  let cause = 'it never comes round';
  try {
    const next = new Cron(cron, { timezone }).nextRun(new Date(time));
    if (next) return next.getTime();
  } catch (error) {
    cause = (error as Error).message.replace(/^Cron\w+: /, '').replace(/\.$/, '');
  }
  throw new RangecastError(
    'invalid_input',
    `Invalid scheduler.cron ${JSON.stringify(cron)} in ${CONFIG_FILE}: ${cause}. Sundays at 02:00 are "0 2 * * 0".`,
  );
}

/** However many scheduled times have passed since the last look, they make one retraining. */
export async function followTimetable(shift: Shift, startedAt: number): Promise<void> {
  const { state, config } = shift;
  const { cron, timezone } = config.scheduler;
  const now = shift.now();
  const due = state.next_run_at;
  const next_run_at = formatInstant(nextRunAfter(config.scheduler, now));
  if (due && Date.parse(due) <= now) {
    const wasMissed = Date.parse(due) < startedAt;
    const trigger = wasMissed ? 'missed_schedule' : 'schedule';
    const reason = wasMissed ? `scheduled for ${due}, when no scheduler was running` : `scheduled for ${due}`;
    for (const symbol of scheduledSymbols(shift)) enqueue(shift, { symbol, trigger, reason });
  }
  if (next_run_at === due && cron === state.cron && timezone === state.timezone) return;
  Object.assign(state, { cron, timezone, next_run_at });
  await shift.save();
  shift.log(`The next scheduled retraining is at ${next_run_at}.`, { next_run_at });
}
