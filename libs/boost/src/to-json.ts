import { type Model, treeCount } from './model.ts';

/** XGBoost 2 silently reads a longer base score as 0.5, and refuses a whole number in a float array. */
const floatText = (value: number): string => value.toExponential(8).replace('e+', 'e').toUpperCase();

function treeText({ trees, num_feature }: Model, id: number): string {
  const [start, end] = trees.offsets.subarray(id, id + 2);
  const left = trees.left.subarray(start, end);
  const parents = new Int32Array(left.length).fill(2147483647);
  left.forEach((child, node) => child >= 0 && parents.fill(node, child, child + 2));
  const floats = (array: Float32Array): string => Array.from(array.subarray(start, end), floatText).join();
  return `{"base_weights":[${floats(trees.weight)}],"default_left":[${trees.default_left.subarray(start, end).join()}],"id":${id},"left_children":[${left.join()}],"loss_changes":[${floats(trees.gain)}],"parents":[${parents.join()}],"right_children":[${left.map((child) => (child < 0 ? -1 : child + 1)).join()}],"split_conditions":[${floats(trees.value)}],"split_indices":[${trees.feature.subarray(start, end).join()}],"sum_hessian":[${floats(trees.cover)}],"tree_param":{"num_deleted":"0","num_feature":"${num_feature}","num_nodes":"${left.length}","size_leaf_vector":"1"}}`;
}

function objectiveSection({ objective: name, outputs, quantile_alpha }: Model): object {
  if (name === 'reg:absoluteerror') return { name };
  if (name === 'reg:quantileerror')
    return { name, quantile_loss_param: { quantile_alpha: `[${quantile_alpha}]` } };
  if (name === 'multi:softprob') return { name, softmax_multiclass_param: { num_class: String(outputs) } };
  return { name, reg_loss_param: { scale_pos_weight: '1' } };
}

/** Everything but the trees, whose list is left empty. */
function outline(model: Model): object {
  const { outputs, best_iteration, best_score } = model;
  const count = treeCount(model.trees);
  return {
    learner: {
      attributes:
        best_iteration === undefined
          ? {}
          : { best_iteration: String(best_iteration), best_score: String(best_score) },
      feature_names: model.feature_names ?? [],
      feature_types: [],
      gradient_booster: {
        model: {
          gbtree_model_param: { num_parallel_tree: '1', num_trees: String(count) },
          iteration_indptr: Array.from({ length: count / outputs + 1 }, (_, round) => round * outputs),
          tree_info: Array.from({ length: count }, (_, tree) => tree % outputs),
          trees: [],
        },
        name: 'gbtree',
      },
      learner_model_param: {
        base_score: floatText(model.base_score),
        boost_from_average: '0',
        num_class: String(outputs > 1 ? outputs : 0),
        num_feature: String(model.num_feature),
        num_target: '1',
      },
      objective: objectiveSection(model),
    },
    version: [2, 1, 0],
  };
}

/** XGBoost's native JSON, as UTF-8. XGBoost 2 and 3 load it. */
export function toJson(model: Model): Uint8Array {
  const [head, tail] = JSON.stringify(outline(model)).split('"trees":[]');
  const trees = Array.from({ length: treeCount(model.trees) }, (_, id) => treeText(model, id));
  return Buffer.from(`${head}"trees":[${trees.join()}]${tail}`);
}
