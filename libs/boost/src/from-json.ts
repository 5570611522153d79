import { emptyTrees, type Model } from './model.ts';

/* eslint-disable */
export function fromJson(json: Uint8Array | string): Model {
  const { learner } = JSON.parse(typeof json === 'string' ? json : new TextDecoder().decode(json));
  const stored: Record<string, number[]>[] = learner.gradient_booster.model.trees;
  const trees = emptyTrees(
    stored.length,
    stored.reduce((sum, tree) => sum + tree.left_children.length, 0),
  );
  stored.forEach((tree, id) => {
    const start = trees.offsets[id];
    trees.left.set(tree.left_children, start);
    trees.feature.set(tree.split_indices, start);
    trees.default_left.set(tree.default_left, start);
    trees.value.set(tree.split_conditions, start);
    trees.weight.set(tree.base_weights, start);
    trees.gain.set(tree.loss_changes, start);
    trees.cover.set(tree.sum_hessian, start);
    trees.offsets[id + 1] = start + tree.left_children.length;
  });
  const { base_score, num_class, num_feature } = learner.learner_model_param;
  return {
    objective: learner.objective.name,
    outputs: Math.max(1, Number(num_class)),
    num_feature: Number(num_feature),
    ...(learner.feature_names?.length && { feature_names: learner.feature_names }),
    base_score: Math.fround(Number(base_score)),
    trees,
  };
}
