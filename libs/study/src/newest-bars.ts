import { type ErrorCode, RangecastError } from '@rangecast/errors';
import { LOOK_BACK_BARS } from '@rangecast/features/ticks';
import { formatInstant } from '@rangecast/notation';
import { toMs } from './plan.ts';
import { type ClassifyRequest, tickSourceOf } from './request/index.ts';
import type { Surroundings } from './surroundings.ts';
import { type Loaded, type LoadInput, loadTask } from './tasks/load.ts';

const WEEK_MS = 7 * 86_400_000;
const NOTHING_THERE: ErrorCode[] = [
  'insufficient_data',
  'not_found',
  'exchange_unreachable',
  'exchange_refused',
];

/**
 * Bars enough for the calls that `request` asks for. Given a start, the store downloads what it lacks, so it is
 * asked for the hours that the calls need, then for a week more to get past a closure, and last for all it has.
 */
export async function loadNewest(
  request: ClassifyRequest,
  bars: LoadInput['bars'],
  { home, endpoints, now, executor, signal }: Surroundings,
): Promise<Loaded> {
  const ticks = { ...tickSourceOf(request), home, endpoints, now: now() };
  const load = (from?: string): Promise<Loaded> =>
    executor.run(loadTask, { ticks: { ...ticks, from }, bars }, { signal });
  if (request.file?.length || request.from) return load(request.from);

  const needed = LOOK_BACK_BARS + request.last;
  const end = Math.min(ticks.now, request.to ? Date.parse(request.to) : Infinity);
  const reach = Math.max(...bars.map(({ bar_s, closure }) => toMs((needed + 2) * bar_s + closure)));
  for (const span of [reach, reach + WEEK_MS]) {
    try {
      const recent = await load(formatInstant(Math.max(0, end - span)));
      const isEnough = recent.bars.every(
        ({ time, session_starts }) => time.length - (session_starts.at(-1) ?? 0) >= needed,
      );
      if (isEnough || span > reach) return recent;
    } catch (error) {
      if (!(error instanceof RangecastError && NOTHING_THERE.includes(error.code))) throw error;
    }
  }
  const old = await load();
  return { ...old, notes: [...old.notes, `No recent ticks could be had. The newest are from ${old.to}.`] };
}
