import type { FeatureSet } from '@rangecast/features/ticks';
import type { Source } from '@rangecast/market-data';
import { formatInstant } from '@rangecast/notation';
import { saveVersion } from '@rangecast/registry';
import type { Trial } from './experiment.ts';
import { type Setting, settingSlug } from './plan.ts';
import type { StudyRequest } from './request/index.ts';
import type { ModelResult, StudyResult, TickSummary } from './result.ts';
import type { StudySurroundings } from './surroundings.ts';
import { artifactsTask } from './tasks/artifacts.ts';

export const SLOT_PREFIX = 'study-';

export interface ClassifierMetadata
  extends Setting, Pick<ModelResult, 'model' | 'params' | 'components' | 'rows'> {
  kind: 'classifier';
  symbol: string;
  trained_at: string;
  source: Source;
  data_range: { from: string; tested_from: string; to: string };
  closure_s: number;
  pip: number;
  feature_set: FeatureSet;
  features: string[];
  metrics: Pick<
    ModelResult,
    'validation_score' | 'accuracy' | 'balanced_accuracy' | 'direction' | 'pips' | 'baselines'
  >;
}

/** Saves the very model that was tested, so that the scores in its metadata are its own. */
export async function saveWinner(
  { result, classifier, reduction, tested_from }: Trial,
  { request, data, has_volume }: { request: StudyRequest; data: TickSummary; has_volume: boolean },
  { home, executor, signal, now, keepVersions }: StudySurroundings,
): Promise<StudyResult['saved'][number]> {
  const { bar_s, ahead_s, model, params, components, rows } = result;
  const { validation_score, accuracy, balanced_accuracy, direction, pips, baselines } = result;
  const symbol = request.symbol!;
  const slot = SLOT_PREFIX + settingSlug(result);
  const metadata: ClassifierMetadata = {
    kind: 'classifier',
    symbol,
    bar_s,
    ahead_s,
    model,
    params,
    trained_at: formatInstant(now()),
    source: data.source,
    data_range: { from: data.from, tested_from, to: data.to },
    closure_s: request.closure,
    pip: data.pip,
    feature_set: { inputs: request.features, has_volume },
    features: data.features,
    components,
    rows,
    metrics: { validation_score, accuracy, balanced_accuracy, direction, pips, baselines },
  };
  const pipeline = { scaler: reduction.scaler, pca: reduction.pca, model: classifier };
  const saved = await saveVersion(home, {
    symbol,
    slot,
    metadata,
    artifacts: await executor.run(artifactsTask, pipeline, { signal }),
    promote: true,
    reason: 'study',
    keep: keepVersions,
    beforeCommit: () => signal?.throwIfAborted(),
  });
  return { bar_s, ahead_s, model, slot, model_version: saved.metadata.model_version, live: saved.live };
}
