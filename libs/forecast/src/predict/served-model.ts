import { fromJson, type Model } from '@rangecast/boost';
import { RangecastError } from '@rangecast/errors';
import { featureNames, FEATURES_VERSION } from '@rangecast/features';
import { readArtifact } from '@rangecast/registry';
import type { BySide } from '../sides.ts';
import type { RangeMetadata } from '../train/metadata.ts';

/** One horizon's models, checked against their checksums and against the features that this release computes. */
export interface ServedModel {
  metadata: RangeMetadata;
  models: BySide<Model>;
  readRole: (role: string) => Promise<Uint8Array>;
}

export async function loadServedModel(
  home: string,
  symbol: string,
  horizon: string,
  metadata: RangeMetadata,
): Promise<ServedModel> {
  const label = `${symbol} ${horizon} ${metadata.model_version}`;
  const readRole = async (role: string): Promise<Uint8Array> => {
    const artifact = metadata.artifacts.find((candidate) => candidate.role === role);
    if (!artifact)
      throw new RangecastError(
        'damaged_model',
        `The metadata of ${label} lists no ${role} file. Train again.`,
      );
    return readArtifact(home, symbol, horizon, artifact);
  };
  // One at a time, so that a server answers requests in between.
  const high = fromJson(await readRole('high'));
  const low = fromJson(await readRole('low'));

  const computed = featureNames(metadata.feature_set).join();
  const recorded = [metadata.features, high.feature_names, low.feature_names];
  if (
    metadata.feature_set.version !== FEATURES_VERSION ||
    recorded.some((names) => names?.join() !== computed)
  )
    throw new RangecastError(
      'feature_mismatch',
      `${label} was trained on other features than this rangecast computes. Train it again.`,
    );
  return { metadata, models: { high, low }, readRole };
}
