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
import { LABELS, Sample } from '../rows/sample.ts';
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

interface Featured {
  train: LabelledRows;
  test: LabelledRows;
}

function featured(sample: Sample, partition: Partition): Featured {
  const [train, test] = [partition.train, partition.test].map((rows) => ({
    data: { columns: sample.columns(rows) },
    labels: sample.labels(rows),
  }));
  return { train, test };
}

/** Fits the scaler and PCA on the training rows alone. */
function reduced(rows: Featured, components: number | null): Featured & { reduction: Reduction } {
  const reduction = fitReduction(rows.train.data, components);
  const [train, test] = [rows.train, rows.test].map(({ data, labels }) => ({
    data: reduce(reduction, data),
    labels,
  }));
  return { reduction, train, test };
}

function baselinesOf(sample: Sample, { candidates }: Split, { train, test }: Featured): Baselines {
  const score = (calls: Int32Array): Baselines['majority'] => {
    const { accuracy, balanced_accuracy } = scoreClassification(test.labels, calls, LABELS);
    return { accuracy, balanced_accuracy };
  };
  const activityOf = ({ data }: LabelledRows): Dataset => ({
    columns: data.columns.filter((_, column) => sample.features[column].measure !== 'return'),
  });
  const majority = LABELS[maxIndex(sample.byClass(candidates), ({ length }) => length)];
  const forest = fitClassifier('forest', activityOf(train), train.labels, ACTIVITY_FOREST);
  return {
    majority: score(test.labels.map(() => majority)),
    activity: score(classify(forest, activityOf(test))),
  };
}

export const prepareTask = defineTask({
  name: 'study.prepare',
  run(
    { bars, ahead, inputs, components, protocol, cap, pip, seed, with_folds }: PrepareInput,
    context,
  ): Prepared {
    const sample = new Sample(bars, ahead, tickFeatures({ inputs, has_volume: bars.has_volume }));
    const split = splitRows(protocol, sample, cap ?? Infinity, seededRandom(seed));
    const rows = featured(sample, split);
    const baselines = baselinesOf(sample, split, rows);
    const folds = (with_folds ? split.folds() : []).map((fold, place, { length }) => {
      context.progress(place / length);
      const { train, test } = reduced(featured(sample, fold), components);
      return { train, validation: test };
    });
    return {
      ...reduced(rows, components),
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
