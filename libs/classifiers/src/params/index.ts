import { paramsSchema as boosterSchema } from '@rangecast/boost/params';
import * as z from 'zod';

export const CLASSIFIER_KINDS = ['svm', 'mlp', 'forest', 'boost'] as const;
export type ClassifierKind = (typeof CLASSIFIER_KINDS)[number];

const count = (most: number): z.ZodInt => z.int().min(1).max(most);
const randomState = z.int().min(0).max(0xffffffff).default(0);

/** Names and defaults are those of scikit-learn's SVC. */
const svmParamsSchema = z.strictObject({
  // C multiplies the rounding error of the 32-bit kernel values, which beyond this would decide predictions.
  C: z.number().min(1e-6).max(1e4).default(1),
  kernel: z.literal('rbf').default('rbf'),
  gamma: z
    .union(
      [z.number().positive(), z.enum(['scale', 'auto'])],
      'expected a positive number, "scale" or "auto"',
    )
    .default('scale'),
  tol: z.number().min(1e-6).max(1).default(1e-3),
});

/** Names and defaults are those of scikit-learn's MLPClassifier, which has no softmax in hidden layers. */
const mlpParamsSchema = z.strictObject({
  hidden_layer_sizes: z.array(count(4096)).max(16).default([100]),
  activation: z.enum(['tanh', 'logistic', 'relu', 'softmax']).default('relu'),
  solver: z.enum(['sgd', 'adam', 'lbfgs']).default('adam'),
  alpha: z.number().min(0).default(1e-4),
  batch_size: z.union([z.int().min(1), z.literal('auto')], 'expected a row count or "auto"').default('auto'),
  learning_rate: z.enum(['constant', 'invscaling', 'adaptive']).default('constant'),
  learning_rate_init: z.number().positive().default(1e-3),
  momentum: z.number().min(0).lt(1).default(0.9),
  max_iter: count(1e6).default(200),
  tol: z.number().min(0).default(1e-4),
  n_iter_no_change: z.int().min(1).default(10),
  shuffle: z.boolean().default(true),
  random_state: randomState,
});

/** Names and defaults are those of scikit-learn's RandomForestClassifier, plus `voting`. */
const forestParamsSchema = z
  .strictObject({
    n_estimators: count(10_000).default(100),
    criterion: z.enum(['gini', 'entropy']).default('gini'),
    max_depth: z.int().min(1).nullable().default(null),
    max_features: z
      .union(
        [z.enum(['sqrt', 'log2', 'auto']), z.int().min(1), z.number().gt(0).lt(1), z.null()],
        'expected "sqrt", "log2", "auto", a count, a share below 1, or null for all',
      )
      .default('sqrt'),
    min_samples_split: z.int().min(2).default(2),
    min_samples_leaf: z.int().min(1).default(1),
    bootstrap: z.boolean().default(true),
    voting: z.enum(['soft', 'majority', 'weighted']).default('soft'),
    random_state: randomState,
  })
  .refine(({ voting, bootstrap }) => bootstrap || voting !== 'weighted', {
    path: ['voting'],
    message: 'trees are weighted by their out-of-bag accuracy, which needs bootstrap',
  });

const booster = boosterSchema.shape;

/** Names and defaults are those of XGBoost's scikit-learn interface. */
const boostParamsSchema = z.strictObject({
  n_estimators: count(10_000).default(100),
  max_depth: booster.max_depth.default(6),
  learning_rate: booster.learning_rate.default(0.3),
  subsample: booster.subsample.default(1),
  colsample_bytree: booster.colsample_bytree.default(1),
  min_child_weight: booster.min_child_weight.default(1),
  reg_lambda: booster.reg_lambda.default(1),
  reg_alpha: booster.reg_alpha.default(0),
  gamma: booster.gamma.default(0),
  random_state: randomState,
});

export const paramsSchemas = {
  svm: svmParamsSchema,
  mlp: mlpParamsSchema,
  forest: forestParamsSchema,
  boost: boostParamsSchema,
};

/** Parameters as a caller gives them: any may be left out. */
export type ParamsInput<Kind extends ClassifierKind = ClassifierKind> = z.input<(typeof paramsSchemas)[Kind]>;
/** Parameters with the defaults filled in. */
export type Params<Kind extends ClassifierKind = ClassifierKind> = z.output<(typeof paramsSchemas)[Kind]>;
