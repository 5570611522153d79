import { classify, type Dataset, fitClassifier, type LabelledData } from '@rangecast/classifiers';
import { defineTask } from '@rangecast/compute';
import { scoreClassification } from '@rangecast/evaluation/classification';
import { type FeatureSet, type TickBars, tickFeatures } from '@rangecast/features/ticks';
import { seededRandom } from '@rangecast/kernels';
import { formatInstant } from '@rangecast/notation';
import { maxIndex } from 'd3-array';
import { fitReduction, reduce, type Reduction } from '../reduction.ts';
import type { Protocol } from '../request/index.ts';
import type { Baselines, RowCounts } from '../result.ts';
import { type Partition, type Split, splitRows } from '../rows/protocols.ts';
import { LABELS, Sample, thinned } from '../rows/sample.ts';
import { type Outcomes, outcomesOf } from '../scoring.ts';

export interface LabelledRows extends LabelledData {
  labels: Int32Array;
}

export interface PrepareInput {
  bars: TickBars;
  ahead: number;
  inputs: FeatureSet['inputs'];
  components: number | null;
  protocol: Protocol;
  /** The most training rows, or null for all. */
  cap: number | null;
  pip: number;
  seed: number;
  with_folds: boolean;
}

/** Everything that a classifier gets, and is scored against. */
export interface Prepared {
  reduction: Reduction;
  train: LabelledRows;
  test: LabelledRows;
  outcomes: Outcomes;
  folds: { train: LabelledRows; validation: LabelledRows }[];
  rows: RowCounts;
  baselines: Baselines;
  /** When the first test row's bar opened. */
  tested_from: string;
}

const ACTIVITY_FOREST = { n_estimators: 30, max_depth: 6 };
const MOST_ACTIVITY_ROWS = 50_000;

/** Fits the scaler and PCA on the training rows alone. */
function reduced(
  sample: Sample,
  partition: Partition,
  components: number | null,
): Pick<Prepared, 'reduction' | 'train' | 'test'> {
  const reduction = fitReduction({ columns: sample.columnsToFit(partition.train) }, components);
  const [train, test] = [partition.train, partition.test].map((rows) => ({
    data: reduce(reduction, sample, rows),
    labels: sample.labels(rows),
  }));
  return { reduction, train, test };
}

function baselinesOf(sample: Sample, { candidates, train, test }: Split): Baselines {
  const labels = sample.labels(test);
  const score = (calls: Int32Array): Baselines['majority'] => {
    const { accuracy, balanced_accuracy } = scoreClassification(labels, calls, LABELS);
    return { accuracy, balanced_accuracy };
  };
  const activityOf = (columns: Float32Array[]): Dataset => ({
    columns: columns.filter((_, column) => sample.features[column].measure !== 'return'),
  });
  const taught = thinned(train, MOST_ACTIVITY_ROWS);
  const forest = fitClassifier(
    'forest',
    activityOf(sample.columns(taught)),
    sample.labels(taught),
    ACTIVITY_FOREST,
  );
  const calls = new Int32Array(test.length);
  for (const [columns, start] of sample.blocks(test)) calls.set(classify(forest, activityOf(columns)), start);
  const majority = LABELS[maxIndex(sample.byClass(candidates), ({ length }) => length)];
  return { majority: score(labels.map(() => majority)), activity: score(calls) };
}

export const prepareTask = defineTask({
  name: 'study.prepare',
  run(
    { bars, ahead, inputs, components, protocol, cap, pip, seed, with_folds }: PrepareInput,
    context,
  ): Prepared {
    const sample = new Sample(bars, ahead, tickFeatures({ inputs, has_volume: bars.has_volume }));
    const split = splitRows(protocol, sample, cap ?? Infinity, seededRandom(seed));
    const baselines = baselinesOf(sample, split);
    const folds = (with_folds ? split.folds() : []).map((fold, place, { length }) => {
      context.progress(place / length);
      const { train, test } = reduced(sample, fold, components);
      return { train, validation: test };
    });
    return {
      ...reduced(sample, split, components),
      outcomes: outcomesOf(sample, split.test, pip),
      folds,
      rows: {
        usable: sample.rows.length,
        ...split.counts,
        cap: split.is_capped ? cap : null,
        train: split.train.length,
        test: split.test.length,
      },
      baselines,
      tested_from: formatInstant(bars.time[split.test[0]]),
    };
  },
});
