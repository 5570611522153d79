import { type Kernel, withKernel } from '@rangecast/kernels';
import type { SerialiseExports } from '@rangecast/kernels/serialise';
import { loadTrees } from './load-trees.ts';
import { type Model, treeCount } from './model.ts';

const MOST_NODE_BYTES = 128;
const MOST_TREE_BYTES = 384;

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
        // XGBoost 2 silently reads more than nine digits as 0.5.
        base_score: model.base_score.toExponential(8).replace(/e\+?/, 'E'),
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
  const text = Buffer.from(JSON.stringify(outline(model)));
  const gap = text.lastIndexOf('"trees":[]') + '"trees":['.length;
  return withKernel('serialise', (kernel: Kernel<SerialiseExports>) => {
    loadTrees(kernel, model.trees);
    const start = kernel.allocate(
      model.trees.left.length * MOST_NODE_BYTES + treeCount(model.trees) * MOST_TREE_BYTES,
    );
    const length = kernel.exports.writeTrees(start, model.num_feature);
    const json = new Uint8Array(text.length + length);
    json.set(text.subarray(0, gap));
    json.set(kernel.view(Uint8Array, start, length), gap);
    json.set(text.subarray(gap), gap + length);
    return json;
  });
}
