import { RangecastError } from '@rangecast/errors';
import type { Source } from '@rangecast/market-data';
import { listSlots, readArtifact, readMetadata, type StoredMetadata } from '@rangecast/registry';
import { loadNewest } from './newest-bars.ts';
import { type Setting, settingName } from './plan.ts';
import type { ClassifyRequest } from './request/index.ts';
import { type ClassifierMetadata, SLOT_PREFIX } from './saved.ts';
import type { Surroundings } from './surroundings.ts';
import { type Calls, classifyTask } from './tasks/classify.ts';

export interface Classification
  extends Setting, Omit<Calls, 'unfamiliar'>, Pick<ClassifierMetadata, 'model' | 'trained_at' | 'metrics'> {
  slot: string;
  model_version: string;
}

export interface ClassifyResult {
  symbol: string;
  source: Source;
  classifications: Classification[];
  /** Why a classifier made no call, by slot. */
  unavailable: Record<string, string>;
  warnings: string[];
}

interface Saved {
  symbol: string;
  slot: string;
  metadata: StoredMetadata<ClassifierMetadata>;
}

function savedClassifiers(home: string, { symbol, bar, ahead, model_version }: ClassifyRequest): Saved[] {
  const slots = listSlots(home, symbol).filter((slot) => slot.startsWith(SLOT_PREFIX));
  const chosen = slots
    .flatMap((slot) => {
      const metadata = readMetadata<ClassifierMetadata>(home, symbol, slot, model_version);
      return metadata ? { symbol, slot, metadata } : [];
    })
    .filter(({ metadata: { bar_s, ahead_s } }) => bar_s === (bar ?? bar_s) && ahead_s === (ahead ?? ahead_s))
    .sort(({ metadata: one }, { metadata: other }) => one.bar_s - other.bar_s || one.ahead_s - other.ahead_s);
  if (chosen.length > 0) return chosen;
  const found = slots.length > 0 ? `no such classifier, only ${slots.join(', ')}` : 'no saved classifier';
  throw new RangecastError(
    'not_trained',
    `${symbol} has ${found}. Save one with \`rangecast study ${symbol} --save\`.`,
  );
}

function readFileFor(
  runtime: ClassifyRequest['runtime'],
  home: string,
  { symbol, slot, metadata }: Saved,
): Promise<Uint8Array> {
  const artifact = metadata.artifacts.find(({ role }) => role === runtime);
  if (artifact) return readArtifact(home, symbol, slot, artifact);
  throw new RangecastError(
    'unsupported_model',
    `${slot} is of kind ${metadata.model}, and only an mlp has a ${runtime} export. Use another runtime.`,
  );
}

function cautions({ metadata }: Saved, { calls, unfamiliar }: Calls, source: Source): string[] {
  const isSeen = calls.some(
    ({ as_of }) => as_of >= metadata.data_range.from && as_of < metadata.data_range.tested_from,
  );
  return [
    isSeen && 'Some of these bars lie in the period that the classifier was trained on.',
    metadata.source.simulated && !source.simulated && 'The classifier was trained on simulated ticks.',
    unfamiliar.length > 0 &&
      `${unfamiliar.join(', ')} lie far outside the training rows. Check that the instrument and the unit of volume are the same.`,
  ].flatMap((caution) => (caution ? `${settingName(metadata)}: ${caution}` : []));
}

/** Calls the newest closed bars with each of a symbol's saved classifiers. */
export async function classifyTicks(
  request: ClassifyRequest,
  surroundings: Surroundings,
): Promise<ClassifyResult> {
  const { home, executor, signal } = surroundings;
  const { symbol, last, runtime } = request;
  const classifiers = savedClassifiers(home, request);
  const keyOf = ({ metadata }: Saved): string => `${metadata.bar_s} ${metadata.closure_s}`;
  const wanted = new Map(
    classifiers.map((saved) => [
      keyOf(saved),
      { bar_s: saved.metadata.bar_s, closure: saved.metadata.closure_s },
    ]),
  );
  const { bars, source, notes } = await loadNewest(request, [...wanted.values()], surroundings);

  const result: ClassifyResult = { symbol, source, classifications: [], unavailable: {}, warnings: notes };
  let refusal: RangecastError | undefined;
  for (const saved of classifiers) {
    const { slot, metadata } = saved;
    const { bar_s, ahead_s, model, model_version, trained_at, metrics, feature_set } = metadata;
    try {
      const pipeline = await readFileFor('wasm', home, saved);
      const exported = runtime === 'wasm' ? new Uint8Array() : await readFileFor(runtime, home, saved);
      const input = {
        bars: bars[[...wanted.keys()].indexOf(keyOf(saved))],
        runtime,
        pipeline,
        exported,
        feature_set,
        last,
      };
      const made = await executor.run(classifyTask, input, { signal });
      result.classifications.push({
        slot,
        bar_s,
        ahead_s,
        model,
        model_version,
        trained_at,
        metrics,
        calls: made.calls,
        features: made.features,
      });
      result.warnings.push(...cautions(saved, made, source));
    } catch (error) {
      if (!(error instanceof RangecastError) || signal?.aborted) throw error;
      refusal ??= error;
      result.unavailable[slot] = error.message;
    }
  }
  if (refusal && result.classifications.length === 0) throw refusal;
  return result;
}
