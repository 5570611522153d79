import { RangecastError } from '@rangecast/errors';
import { trainRequestSchema } from '@rangecast/forecast/options';
import { DEMO_SYMBOL } from '@rangecast/notation';
import { describeSlot, listSlots } from '@rangecast/registry';
import type { Runner } from '@rangecast/runs';

/** Enough for the shorter horizons to be judged against their baselines. */
const DEMO_SAMPLES = 5000;

export function isLive(home: string, symbol: string): boolean {
  return listSlots(home, symbol).some((slot) =>
    describeSlot(home, symbol, slot).versions.some(
      ({ state, metadata }) => state === 'live' && metadata?.kind === 'range',
    ),
  );
}

export async function trainDemo(runner: Runner, signal: AbortSignal): Promise<void> {
  if (isLive(runner.context.home, DEMO_SYMBOL)) return;
  const request = trainRequestSchema.parse({ symbols: [DEMO_SYMBOL], samples: DEMO_SAMPLES });
  const { done } = await runner.startTraining(request, { trigger: 'demo', signal });
  const [result] = await done;
  if ('error' in result) throw RangecastError.fromJSON(result.error);
}
