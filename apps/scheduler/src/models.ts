import { resolve } from 'node:path';
import { RangecastError } from '@rangecast/errors';
import { type RangeFields, type RangeMetadata, settingsFor } from '@rangecast/forecast';
import { type Feed, type FeedRequest, feedTask } from '@rangecast/forecast/monitoring';
import type { SourceOptions } from '@rangecast/market-data';
import { describeSlot, listSlots, listSymbols } from '@rangecast/registry';
import { CONFIG_FILE } from '@rangecast/runs/config';
import type { Shift } from './shift.ts';

/** The version whose settings a retraining repeats. */
export interface CurrentModel {
  metadata: RangeMetadata;
  isLive: boolean;
  isPinned: boolean;
  /** Every version so far was trained with `--no-promote`, so nobody has asked for one to be live. */
  isOnlyStaged: boolean;
}

/** The configured horizons under which the symbol has saved anything. */
export function savedHorizons({ home, config }: Shift, symbol: string): string[] {
  const slots = listSlots(home, symbol);
  return Object.keys(settingsFor(config, symbol).horizons).filter((horizon) => slots.includes(horizon));
}

export function scheduledSymbols(shift: Shift): string[] {
  const { home, config } = shift;
  return (
    config.scheduler.symbols ?? listSymbols(home).filter((symbol) => savedHorizons(shift, symbol).length > 0)
  );
}

/** The live version or, failing that, the newest that is readable and was not a staged experiment. */
export function currentModel({ home }: Shift, symbol: string, horizon: string): CurrentModel {
  const { versions, pinned } = describeSlot<RangeFields>(home, symbol, horizon);
  const readable = versions.filter(({ metadata }) => metadata?.kind === 'range');
  const chosen =
    readable.find(({ state }) => state === 'live') ??
    readable.find(({ state }) => state !== 'staged') ??
    readable.at(0);
  if (!chosen?.metadata)
    throw new RangecastError(
      'damaged_model',
      `${symbol} ${horizon} has no readable version. Train it by hand once.`,
    );
  const { metadata, state } = chosen;
  return { metadata, isLive: state === 'live', isPinned: pinned, isOnlyStaged: state === 'staged' };
}

/** The files that the config names for a symbol, if it names any. */
export function configuredSource({ home, config }: Shift, symbol: string): SourceOptions | undefined {
  const source = config.scheduler.sources[symbol];
  return source && { ...source, file: source.file.map((path) => resolve(home, path)) };
}

export interface Supply {
  options: SourceOptions;
  /** Asks for the candles that `feed` has shown to be there, so it needs no second look at the exchange. */
  request: FeedRequest;
  feed: Feed;
}

export type SupplyFinder = (metadata: RangeMetadata) => Promise<Supply>;

/**
 * Finds where the later candles of a symbol's models come from, looking once for all its horizons. Unless the
 * config names files, that must be where a model's training candles came from: anything else throws `conflict`.
 */
export function supplyFinder(shift: Shift, symbol: string): SupplyFinder {
  const { home, endpoints, executor, signal } = shift;
  const configured = configuredSource(shift, symbol);
  const feeds: Record<string, Promise<Feed>> = {};
  const refusal = (cause: string): RangecastError =>
    new RangecastError(
      'conflict',
      `${cause} Train it by hand, or name its files under scheduler.sources.${symbol} in ${CONFIG_FILE}.`,
    );
  return async ({ interval, source }) => {
    if (!configured && source.kind === 'file')
      throw refusal(`It was trained on the file ${source.label}, and no other data is used in its place.`);
    const options = { ...configured, interval };
    const request = { ...options, symbol, home, endpoints, now: shift.now() };
    const feed = await (feeds[interval] ??= executor.run(feedTask, request, { signal }));
    if (!configured && feed.source.label !== source.label)
      throw refusal(`It was trained on ${source.label}, but candles now come from ${feed.source.label}.`);
    return { options, request: { ...request, now: feed.until }, feed };
  };
}
