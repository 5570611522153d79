import { defineTask, type TaskContext } from '@rangecast/compute';
import { RangecastError } from '@rangecast/errors';
import { BarBuilder, type TickBars } from '@rangecast/features/ticks';
import { type Source, streamTicks, type TickRequest } from '@rangecast/market-data';
import { formatInstant } from '@rangecast/notation';
import { toMs } from '../plan.ts';

export interface LoadInput {
  ticks: Omit<TickRequest, 'signal' | 'onProgress'>;
  /** In seconds. One pass over the ticks builds them all. */
  bars: { bar_s: number; closure: number }[];
}

export interface Loaded {
  bars: TickBars[];
  source: Source;
  ticks: number;
  from: string;
  to: string;
  notes: string[];
}

async function loadBars(input: LoadInput, context: TaskContext): Promise<Loaded> {
  const builders = input.bars.map(({ bar_s, closure }) => new BarBuilder(toMs(bar_s), toMs(closure)));
  let [ticks, first, last] = [0, Infinity, -Infinity];
  const request = {
    ...input.ticks,
    signal: context.signal,
    onProgress: (fraction: number) => context.progress(fraction),
  };
  const { batches, source, notes } = await streamTicks(request);
  for await (const batch of batches) {
    for (const builder of builders) builder.add(batch);
    ticks += batch.time.length;
    first = Math.min(first, batch.time[0] ?? first);
    last = batch.time.at(-1) ?? last;
  }
  if (ticks === 0)
    throw new RangecastError('insufficient_data', `${source.label} has no ticks in the period asked for.`);
  return {
    bars: builders.map((builder) => builder.finish()),
    source,
    ticks,
    from: formatInstant(first),
    to: formatInstant(last),
    notes,
  };
}

export const loadTask = defineTask({ name: 'study.load', local: true, run: loadBars });
