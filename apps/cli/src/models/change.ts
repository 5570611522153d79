import { asRangecastError, type RangecastError } from '@rangecast/errors';
import { type ChangeOptions, type LiveChange, promote, rollback, unpin } from '@rangecast/registry';
import { reportFailure } from '../failure.ts';
import type { Session } from '../session.ts';
import { printJson, printLines } from '../terminal.ts';
import type { ModelArguments } from './index.ts';
import { selectSlots } from './select.ts';

type Change = (home: string, symbol: string, slot: string, options: ChangeOptions) => Promise<LiveChange>;

/** Horizons have their own versions, so one that refuses does not stop the others. */
function changing(change: Change, describe: (result: LiveChange, symbol: string) => string) {
  return async ({ home, json }: Session, given: ModelArguments): Promise<void> => {
    const changes: object[] = [];
    const failures: { symbol: string; horizon: string; error: RangecastError }[] = [];
    for (const { symbol, slot } of selectSlots(home, given)) {
      try {
        const result = await change(home, symbol, slot, given);
        const { previous, live, pinned } = result;
        changes.push({ symbol, horizon: slot, previous, live, pinned });
        if (!json) printLines(`${symbol} ${slot}: ${describe(result, symbol)}`);
      } catch (error) {
        failures.push({ symbol, horizon: slot, error: asRangecastError(error) });
        reportFailure(error, false);
      }
    }
    if (json) printJson({ changes, failures, error: failures[0]?.error });
  };
}

function describeLive({ previous, live, pinned }: LiveChange, symbol: string): string {
  const replaced = previous && previous !== live ? ` in place of ${previous}` : '';
  return `${live} is live${replaced}${pinned ? `, pinned until \`rangecast models unpin ${symbol}\`` : ''}.`;
}

export const promoteModels = changing(promote, describeLive);
export const rollBackModels = changing(rollback, describeLive);
export const unpinModels = changing(unpin, () => 'not pinned. The next accepted training goes live.');
