import { asRangecastError, RangecastError } from '@rangecast/errors';
import { settingsFor, type TrainRequest } from '@rangecast/forecast';
import { formatInstant, intervalMs } from '@rangecast/notation';
import { configuredSource, currentModel, savedHorizons, supplyFinder, type SupplyFinder } from './models.ts';
import type { Shift } from './shift.ts';

export type Settings = Omit<TrainRequest, 'symbols' | 'promote' | 'keep_going'>;

/** How to retrain a symbol, and why any of its horizons cannot be. */
export interface Plan {
  trainings: Settings[];
  problems: RangecastError[];
}

/** A feed whose newest candle is this many candles old has stopped. */
const STOPPED_AFTER_CANDLES = 12;

async function repeatSettings(
  shift: Shift,
  symbol: string,
  horizon: string,
  supplyFor: SupplyFinder,
): Promise<Settings> {
  const { metadata, isOnlyStaged } = currentModel(shift, symbol, horizon);
  if (isOnlyStaged)
    throw new RangecastError('conflict', 'It has only staged versions. Promote one to have it retrained.');
  const { recipe, requested_samples: samples, time_range, interval, horizon_candles } = metadata;
  const { options, feed } = await supplyFor(metadata);

  // Gaps can leave a horizon's worth of the newest candles out of a training.
  const hasNews = feed.until > Date.parse(time_range.to) + horizon_candles * intervalMs(interval);
  if (!hasNews && shift.now() - feed.until > STOPPED_AFTER_CANDLES * intervalMs(interval)) {
    const message = [
      `${feed.source.label} has no new candles since ${formatInstant(Date.parse(time_range.to))}.`,
      ...feed.notes,
    ].join(' ');
    // An exchange is probably out of reach for now. Files stay as they are until someone adds to them.
    throw new RangecastError(feed.source.kind === 'binance' ? 'stale_data' : 'conflict', message);
  }
  return { ...options, ...(samples === 'all' && { from: time_range.from }), recipe, samples, horizon };
}

/** Each horizon repeats its own last settings. A symbol that has no model yet gets the config's. */
export async function planRetraining(shift: Shift, symbol: string): Promise<Plan> {
  const horizons = savedHorizons(shift, symbol);
  if (horizons.length === 0)
    return { trainings: [{ ...configuredSource(shift, symbol), horizon: 'all' }], problems: [] };
  const trainings: Settings[] = [];
  const supplyFor = supplyFinder(shift, symbol);
  const problems = new Map<string, RangecastError>();
  for (const horizon of horizons) {
    try {
      trainings.push(await repeatSettings(shift, symbol, horizon, supplyFor));
    } catch (thrown) {
      shift.signal.throwIfAborted();
      const error = asRangecastError(thrown);
      problems.set(error.message, error);
    }
  }
  // Horizons begin at different rows, so an open-ended history begins at the earliest of them.
  const [from] = trainings.flatMap((settings) => settings.from ?? []).sort();
  const together = trainings.map((settings) => ({
    ...settings,
    ...(settings.from && { from }),
    horizon: 'all',
  }));
  const isWhole = trainings.length === Object.keys(settingsFor(shift.config, symbol).horizons).length;
  const areAlike = new Set(together.map((settings) => JSON.stringify(settings))).size === 1;
  return { trainings: isWhole && areAlike ? [together[0]] : trainings, problems: [...problems.values()] };
}
