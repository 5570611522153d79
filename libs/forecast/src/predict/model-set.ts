import { isDeepStrictEqual } from 'node:util';
import { asRangecastError, RangecastError } from '@rangecast/errors';
import { describeSlot, readMetadata } from '@rangecast/registry';
import type { RangeFields } from '../train/metadata.ts';
import { loadServedModel, type ServedModel } from './served-model.ts';

/** The models that answer for a symbol, shortest horizon first, and why the other horizons have none. */
export interface ModelSet {
  interval: string;
  served: Record<string, ServedModel>;
  unavailable: Record<string, string>;
}

const NOT_TRAINED = 'Not trained.';

function whyNoModel(home: string, symbol: string, horizon: string, version?: string): string {
  if (version) return `No version ${version} is stored.`;
  const newest = describeSlot(home, symbol, horizon).versions.at(-1)?.version;
  if (!newest) return NOT_TRAINED;
  const rejection = readMetadata(home, symbol, horizon, newest)?.rejection;
  return `No version is live: ${newest} was ${rejection ? `rejected, as ${rejection}` : 'not promoted'}.`;
}

function nothingToServe(
  symbol: string,
  unavailable: ModelSet['unavailable'],
  version?: string,
): RangecastError {
  const listing = `See \`rangecast models list ${symbol}\`.`;
  if (version) return new RangecastError('not_found', `${symbol} has no version ${version}. ${listing}`);
  const reason = Object.values(unavailable).find((text) => text !== NOT_TRAINED);
  const advice = reason ? `${reason} ${listing}` : `Run \`rangecast train ${symbol}\`.`;
  return new RangecastError('not_trained', `${symbol} has no trained model. ${advice}`, {
    details: { unavailable },
  });
}

/**
 * Throws when no horizon can be served: the first model's fault, or else `not_trained`.
 * Models of an `earlier` set are kept where their metadata, and so their checksums, are the same.
 */
export async function loadModelSet(
  home: string,
  symbol: string,
  slots: string[],
  version?: string,
  earlier?: ModelSet,
): Promise<ModelSet> {
  const models: [string, ServedModel][] = [];
  const unavailable: ModelSet['unavailable'] = {};
  let fault: RangecastError | undefined;
  for (const horizon of slots) {
    try {
      const metadata = readMetadata<RangeFields>(home, symbol, horizon, version);
      const kept = earlier?.served[horizon];
      if (!metadata) unavailable[horizon] = whyNoModel(home, symbol, horizon, version);
      else if (kept && isDeepStrictEqual(kept.metadata, metadata)) models.push([horizon, kept]);
      else if (metadata.kind === 'range')
        models.push([horizon, await loadServedModel(home, symbol, horizon, metadata)]);
    } catch (thrown) {
      const error = asRangecastError(thrown);
      unavailable[horizon] = error.message;
      fault ??= error;
    }
  }
  if (models.length === 0) throw fault ?? nothingToServe(symbol, unavailable, version);

  // One forecast comes from one series of candles, so the newest training decides their length.
  const { interval } = models
    .map(([, { metadata }]) => metadata)
    .reduce((a, b) => (b.trained_at > a.trained_at ? b : a));
  const served: ModelSet['served'] = {};
  for (const [horizon, model] of models.sort(
    ([, a], [, b]) => a.metadata.horizon_candles - b.metadata.horizon_candles,
  )) {
    if (model.metadata.interval === interval) served[horizon] = model;
    else
      unavailable[horizon] =
        `Trained on ${model.metadata.interval} candles, and the newer models on ${interval}.`;
  }
  return { interval, served, unavailable };
}
