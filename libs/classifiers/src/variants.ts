import { type FitOptions, progressOf } from './classifier.ts';
import { checkDataset, type Dataset, requireRows } from './dataset.ts';
import { bestClasses, type LabelledData, targetsOf } from './labels.ts';
import { learnerOf } from './learners.ts';
import type { ClassifierKind, Params } from './params/index.ts';

/** Sets of parameters with the same key can be answered by one call of `classifyVariants`. */
export function sharedFitKey<Kind extends ClassifierKind>(
  kind: Kind,
  params: Params<Kind>,
  featureCount: number,
): string {
  return JSON.stringify(learnerOf(kind).sharing?.key(params, featureCount) ?? params);
}

/** The labels that each variant, fitted on `train`, gives to `test`. All must have one `sharedFitKey`. */
export function classifyVariants<Kind extends ClassifierKind>(
  kind: Kind,
  { data, labels }: LabelledData,
  variants: Params<Kind>[],
  test: Dataset,
  options: FitOptions = {},
): Int32Array[] {
  const learner = learnerOf(kind);
  const targets = targetsOf({ data, labels });
  requireRows(checkDataset(test, data.columns.length), 1, 'validation');
  const progress = progressOf(options);
  const scores =
    learner.sharing?.scores(data, targets, variants, test, progress) ??
    variants.map((params) => learner.scores(learner.fit(data, targets, params, progress), test));
  return scores.map((ofVariant) => bestClasses(ofVariant, targets.classes));
}
