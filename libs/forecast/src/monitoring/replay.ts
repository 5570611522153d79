import { predict } from '@rangecast/boost';
import { type Advantage, pairedAdvantage } from '@rangecast/evaluation';
import { candlesAhead, LOOKBACK, WARM_UP } from '@rangecast/features';
import { loadCandles, type Source } from '@rangecast/market-data';
import { formatInstant } from '@rangecast/notation';
import { forecastBaselines } from '../fit/baselines.ts';
import { rowLosses, scoreSides } from '../fit/score.ts';
import { loadServedModel } from '../predict/served-model.ts';
import { buildDataset, horizonRows, usableRows } from '../rows/dataset.ts';
import type { DatasetRequest } from '../rows/load.ts';
import { countBelow, takeRows } from '../rows/select.ts';
import { bySide } from '../sides.ts';
import type { RangeMetadata } from '../train/metadata.ts';

export type FeedRequest = DatasetRequest['source'];

export interface Feed {
  source: Source;
  /** When the newest candle closed, in epoch milliseconds. Zero if there is none. */
  until: number;
  notes: string[];
}

export interface ReplayRequest {
  feed: FeedRequest;
  metadata: RangeMetadata;
  /** Scores no more than this many outcomes, the latest. */
  window: number;
}

export interface LiveScore {
  /** Forecasts whose horizon has passed, one for each candle, made from `from` and settled by `to`. */
  outcomes: number;
  independent_windows: number;
  from: string;
  to: string;
  high_mae: number;
  low_mae: number;
  /** The ATR baseline, with the multiples that were fitted beside the model, on the same outcomes. */
  atr_high_mae: number;
  atr_low_mae: number;
  against_atr: Advantage | 'too_few';
}

/** Lower than for a reported finding, since all that a false alarm costs is a training. */
const WINDOWS_TO_COMPARE = 12;

export async function describeFeed(request: FeedRequest, signal: AbortSignal): Promise<Feed> {
  const { candles, interval_ms, source, notes } = await loadCandles({ ...request, count: 1, signal });
  return { source, notes, until: candles.time.length > 0 ? candles.time[0] + interval_ms : 0 };
}

export async function replay(
  { feed, metadata, window }: ReplayRequest,
  signal: AbortSignal,
): Promise<LiveScore | null> {
  const { symbol, horizon, horizon_candles, include_current_candle, feature_set, time_range } = metadata;
  const target = { candles: horizon_candles, include_current_candle };
  const ahead = candlesAhead(target);
  const { models } = await loadServedModel(feed.home, symbol, horizon, metadata);
  const { candles, interval_ms } = await loadCandles({
    ...feed,
    from: undefined,
    count: LOOKBACK + window + ahead,
    signal,
  });

  // The first row's candle opens after the last one that training saw, even as part of a target.
  const { length } = candles.time;
  const first = Math.max(
    countBelow(candles.time, Date.parse(time_range.to)),
    length - window - ahead,
    WARM_UP,
  );
  if (first + ahead >= length) return null;
  const dataset = buildDataset(candles, first, feature_set, { [horizon]: target }, interval_ms);
  const usable = usableRows(dataset, horizon);
  if (usable.length === 0) return null;

  const rows = takeRows(horizonRows(dataset, horizon), usable);
  const forecasts = bySide((side) => predict(models[side], rows.features));
  const { atr } = forecastBaselines(metadata.baseline_fit, rows.features);
  const [own, baseline] = [scoreSides(rows, forecasts), scoreSides(rows, atr)];
  const independent_windows = Math.floor(usable.length / horizon_candles);
  return {
    outcomes: usable.length,
    independent_windows,
    from: formatInstant(rows.time[0] + interval_ms),
    to: formatInstant(dataset.time[usable[usable.length - 1] + ahead] + interval_ms),
    high_mae: own.high_mae,
    low_mae: own.low_mae,
    atr_high_mae: baseline.high_mae,
    atr_low_mae: baseline.low_mae,
    against_atr:
      independent_windows < WINDOWS_TO_COMPARE
        ? 'too_few'
        : pairedAdvantage(rowLosses(rows, forecasts), rowLosses(rows, atr), horizon_candles),
  };
}
