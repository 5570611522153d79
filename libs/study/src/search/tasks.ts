import {
  type ClassifierKind,
  classifyVariants,
  type Dataset,
  type Params,
  takeRows,
} from '@rangecast/classifiers';
import { defineTask, type Task } from '@rangecast/compute';
import { scoreClassification } from '@rangecast/evaluation/classification';
import { contiguousStretches } from '@rangecast/evaluation/search';

export interface Rows {
  data: Dataset;
  labels: Int32Array;
}

export function selectRows({ data, labels }: Rows, rows: Int32Array): Rows {
  return { data: takeRows(data, rows), labels: rows.map((row) => labels[row]) };
}

interface Trial {
  kind: ClassifierKind;
  /** Cells that one fit answers for. */
  variants: Params[];
  train: Rows;
  /** How many of the training rows to use. */
  train_rows: number;
  validation: Rows;
}

/** Gives each variant's balanced accuracy on one fold. */
export const scoreCellsTask = defineTask({
  name: 'study.score-cells',
  run({ kind, variants, train, train_rows, validation }: Trial, context): number[] {
    const used = selectRows(train, contiguousStretches(train.labels.length, train_rows));
    const seen = new Set(used.labels);
    // A stretch of one class can only ever teach that class.
    const predictions =
      seen.size === 1
        ? variants.map(() => validation.labels.map(() => used.labels[0]))
        : classifyVariants(kind, used, variants, validation.data, {
            onProgress: (fraction) => context.progress(fraction),
          });
    const classes = [...new Set([...seen, ...new Set(validation.labels)])];
    return predictions.map(
      (predicted) => scoreClassification(validation.labels, predicted, classes).balanced_accuracy,
    );
  },
});

export const searchTasks: Task[] = [scoreCellsTask];
