import { setImmediate as yieldTurn } from 'node:timers/promises';
import { type CandleColumns, computeFeatures, WARM_UP } from '@rangecast/features';
import { formatInstant, intervalMs } from '@rangecast/notation';
import { predictHorizon } from '../predict/predict-horizon.ts';
import type { ServedModel } from '../predict/served-model.ts';
import { countBelow } from '../rows/select.ts';
import { type Entry, entryOf } from './entry.ts';

export interface ReplayedEntry extends Entry {
  /** The model was trained on candles later than `as_of`, so its accuracy here proves nothing. */
  seen_in_training: boolean;
}

/** A server answers other requests between batches of this many forecasts. */
const BATCH = 100;

/** What a model would have forecast at the close of each candle, from `from` on, that `isWanted` picks. */
export async function replayModel(
  model: ServedModel,
  candles: CandleColumns,
  from: number,
  isWanted: (asOf: number) => boolean,
): Promise<ReplayedEntry[]> {
  const { horizon, interval, feature_set, time_range } = model.metadata;
  const step = intervalMs(interval);
  const first = Math.max(WARM_UP, countBelow(candles.time, from - step));
  if (first >= candles.time.length || (feature_set.volume && !candles.volume)) return [];
  const { names, columns } = computeFeatures(candles, feature_set, step, first);
  const entries: ReplayedEntry[] = [];
  for (let row = first; row < candles.time.length; row++) {
    const [asOf, close] = [candles.time[row] + step, candles.close[row]];
    if (!isWanted(asOf)) continue;
    const features = {
      names,
      columns: columns.map((column) => column.subarray(row - first, row - first + 1)),
    };
    if (!features.columns.every(([value]) => Number.isFinite(value))) continue;
    const prediction = await predictHorizon(model, { asOf, close, features }, {});
    entries.push({
      ...entryOf({ as_of: formatInstant(asOf), close, interval }, horizon, prediction),
      seen_in_training: asOf < Date.parse(time_range.to),
    });
    if (entries.length % BATCH === 0) await yieldTurn();
  }
  return entries;
}
