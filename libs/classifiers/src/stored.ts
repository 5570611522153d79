// What a decoded file must satisfy, so that a damaged one cannot send a kernel outside its arrays.

import type { Trees } from '@rangecast/boost';
import * as z from 'zod';
import { paramsSchemas } from './params/index.ts';

const floats = z.instanceof(Float32Array).refine((values) => values.every(Number.isFinite));
const doubles = z.instanceof(Float64Array).refine((values) => values.every(Number.isFinite));
const ints = z.instanceof(Int32Array);
const fitted = { classes: z.array(z.int32()).min(2), feature_count: z.int().min(1) };
const trees = z.looseObject({ offsets: ints, left: ints, feature: ints, value: floats });

/** Every child lies after its parent and inside its tree, so every walk ends. */
function areSoundTrees(
  { offsets, left, feature, value }: Pick<Trees, 'offsets' | 'left' | 'feature' | 'value'>,
  featureCount: number,
  treeCount: number,
): boolean {
  if (offsets.length !== treeCount + 1 || offsets[0] !== 0) return false;
  if ([left, feature, value].some(({ length }) => length !== offsets[treeCount])) return false;
  return (
    offsets.subarray(1).every((end, tree) => {
      const root = offsets[tree];
      const isInside = (child: number, node: number): boolean =>
        child === -1 || (child > node && root + child + 1 < end);
      return end > root && left.subarray(root, end).every(isInside);
    }) && feature.every((index) => index >= 0 && index < featureCount)
  );
}

const scaler = z
  .object({ kind: z.literal('scaler'), mean: doubles, scale: doubles })
  .refine(({ mean, scale }) => mean.length === scale.length && scale.every((value) => value > 0));

const pca = z
  .object({ kind: z.literal('pca'), mean: doubles, eigenvalues: doubles, components: doubles })
  .refine(
    ({ mean, eigenvalues, components }) =>
      eigenvalues.length === mean.length && components.length === mean.length ** 2,
  );

const svm = z
  .object({
    ...fitted,
    kind: z.literal('svm'),
    params: paramsSchemas.svm,
    gamma: z.number().positive(),
    support_vectors: z.array(doubles),
    vectors_per_class: z.array(z.int().min(1)),
    coefficients: floats,
    intercepts: doubles,
  })
  .refine(({ classes: { length: classCount }, ...model }) => {
    const vectors = model.vectors_per_class.reduce((sum, count) => sum + count, 0);
    return (
      model.vectors_per_class.length === classCount &&
      model.support_vectors.length === model.feature_count &&
      model.support_vectors.every(({ length }) => length === vectors) &&
      model.coefficients.length === (classCount - 1) * vectors &&
      model.intercepts.length === (classCount * (classCount - 1)) / 2
    );
  });

const mlp = z
  .object({
    ...fitted,
    kind: z.literal('mlp'),
    params: paramsSchemas.mlp,
    layers: z.array(z.object({ weights: floats, biases: floats })),
    iterations: z.int(),
    loss: z.number(),
  })
  .refine(({ layers, params, classes, feature_count }) => {
    const sizes = [feature_count, ...params.hidden_layer_sizes, classes.length];
    return (
      layers.length === sizes.length - 1 &&
      layers.every(
        ({ weights, biases }, layer) =>
          biases.length === sizes[layer + 1] && weights.length === sizes[layer] * biases.length,
      )
    );
  });

const forest = z
  .object({ ...fitted, kind: z.literal('forest'), params: paramsSchemas.forest, trees, votes: floats })
  .refine(
    (model) =>
      areSoundTrees(model.trees, model.feature_count, model.params.n_estimators) &&
      model.votes.length === model.trees.left.length * model.classes.length,
  );

const boost = z
  .object({
    ...fitted,
    kind: z.literal('boost'),
    params: paramsSchemas.boost,
    booster: z.looseObject({ outputs: z.int(), num_feature: z.int(), base_score: z.number(), trees }),
  })
  .refine(
    ({ booster, params, classes, feature_count }) =>
      booster.outputs === classes.length &&
      booster.num_feature === feature_count &&
      areSoundTrees(booster.trees, feature_count, params.n_estimators * classes.length),
  );

const model = z.discriminatedUnion('kind', [svm, mlp, forest, boost]);
const pipeline = z.object({ scaler: scaler.optional(), pca: pca.optional(), model });

export const storedSchema: z.ZodType = z.union([model, pipeline, scaler, pca]);
