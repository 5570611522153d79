import { classify, decode, type Pipeline, preprocess } from '@rangecast/classifiers';
import type { TfjsFiles } from '@rangecast/classifiers/tfjs';
import { defineTask } from '@rangecast/compute';
import {
  featureColumns,
  type FeatureSet,
  LOOK_BACK_BARS,
  type TickBars,
  tickFeatures,
  usableBars,
} from '@rangecast/features/ticks';
import { RangecastError } from '@rangecast/errors';
import { formatInstant } from '@rangecast/notation';
import type { ClassifyRequest } from '../request/index.ts';

export interface ClassifyInput {
  bars: TickBars;
  runtime: ClassifyRequest['runtime'];
  /** The bytes of the classifier's own file, and of the one for `runtime`. */
  pipeline: Uint8Array;
  exported: Uint8Array;
  feature_set: FeatureSet;
  last: number;
}

export interface Call {
  /** When the bar closed. */
  as_of: string;
  bid: number;
  ask: number;
  /** 1: the bid will be above this ask. -1: the ask will be below this bid. 0: neither. */
  label: number;
}

export interface Calls {
  /** Oldest first. */
  calls: Call[];
  /** The newest bar's features, as the exported models take them. */
  features: Record<string, number>;
  /** Those of them that lie far outside the training rows. */
  unfamiliar: string[];
}

const UNFAMILIAR_DEVIATIONS = 10;

async function classifyExport(
  runtime: 'onnx' | 'tfjs',
  file: Uint8Array,
  columns: Float32Array[],
): Promise<ArrayLike<number>> {
  if (runtime === 'onnx') return (await import('@rangecast/onnx/runtime')).runOnnx(file, { columns });
  const [{ classifyInTfjs }, { unzipSync }] = await Promise.all([
    import('@rangecast/classifiers/tfjs'),
    import('fflate'),
  ]);
  return classifyInTfjs(unzipSync(file) as unknown as TfjsFiles, { columns });
}

export const classifyTask = defineTask({
  name: 'study.classify',
  // The optional runtimes are installed on this machine, if anywhere.
  local: true,
  async run({ bars, runtime, pipeline, exported, feature_set, last }: ClassifyInput): Promise<Calls> {
    if (feature_set.has_volume && !bars.has_volume && bars.time.length > 0)
      throw new RangecastError(
        'feature_mismatch',
        'The classifier was trained with volumes, and these ticks have none. Give ticks with volumes, or study ticks without.',
      );
    const sessionBars = bars.time.length - (bars.session_starts.at(-1) ?? 0);
    if (sessionBars <= LOOK_BACK_BARS)
      throw new RangecastError(
        'insufficient_data',
        `The newest session has ${sessionBars} closed bars of ${bars.bar_ms / 1000} s, and a call needs ${LOOK_BACK_BARS + 1}. Give more ticks, or wait for them.`,
      );

    const steps = decode<Required<Pipeline>>(pipeline);
    const { scaler } = steps;
    const rows = usableBars(bars, 0).subarray(-last);
    const features = tickFeatures(feature_set);
    const columns = featureColumns(bars, rows, features);
    const labels =
      runtime === 'wasm'
        ? classify(steps.model, preprocess(steps, { columns }))
        : await classifyExport(runtime, exported, columns);
    const newest = columns.map((column) => column[rows.length - 1]);
    return {
      calls: Array.from(rows, (bar, row) => ({
        as_of: formatInstant(bars.time[bar] + bars.bar_ms),
        bid: bars.bid.price[bar],
        ask: bars.ask.price[bar],
        label: labels[row],
      })),
      features: Object.fromEntries(features.map(({ name }, column) => [name, newest[column]])),
      unfamiliar: features
        .filter(
          (_, column) =>
            Math.abs(newest[column] - scaler.mean[column]) > UNFAMILIAR_DEVIATIONS * scaler.scale[column],
        )
        .map(({ name }) => name),
    };
  },
});
