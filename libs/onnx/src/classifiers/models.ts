import { emptyTrees } from '@rangecast/boost';
import {
  type Classifier,
  type ForestModel,
  mean,
  type MlpModel,
  type SvmModel,
  writeRowMajor,
} from '@rangecast/classifiers';
import { boostNodes } from '../boost.ts';
import { attribute, initializer, type Message, node } from '../graph.ts';
import { treeEnsembleNode } from '../tree-ensemble.ts';

export interface Part {
  nodes: Message[];
  initializers: Message[];
  /** Present where the part wants this point subtracted from its inputs. */
  origin?: Float64Array;
}

const OPERATORS = { tanh: 'Tanh', logistic: 'Sigmoid', relu: 'Relu', softmax: 'Softmax' };

/** The operator works in floats, so the vectors are centred to keep their precision. */
function svmPart(model: SvmModel): Part {
  const origin = Float64Array.from(model.support_vectors, mean);
  const columns = model.support_vectors.map((column, feature) =>
    column.map((value) => value - origin[feature]),
  );
  const attributes = [
    attribute.ints('classlabels_ints', model.classes),
    attribute.string('kernel_type', 'RBF'),
    attribute.floats('kernel_params', [model.gamma, 0, 0]),
    attribute.floats(
      'support_vectors',
      writeRowMajor({ columns }, new Float32Array(columns.length * columns[0].length)),
    ),
    attribute.ints('vectors_per_class', model.vectors_per_class),
    attribute.floats('coefficients', model.coefficients),
    attribute.floats('rho', model.intercepts),
  ];
  return {
    nodes: [node('ai.onnx.ml.SVMClassifier', ['inputs'], ['label', 'decisions'], attributes)],
    initializers: [],
    origin,
  };
}

function mlpPart({ layers, params }: MlpModel): Part {
  return {
    nodes: layers.flatMap((_, index) => [
      node(
        'Gemm',
        [index === 0 ? 'inputs' : `hidden_${index}`, `weights_${index}`, `biases_${index}`],
        [`sums_${index}`],
      ),
      index === layers.length - 1
        ? node('Softmax', [`sums_${index}`], ['probabilities'])
        : node(OPERATORS[params.activation], [`sums_${index}`], [`hidden_${index + 1}`]),
    ]),
    initializers: layers.flatMap(({ weights, biases }, index) => [
      initializer(`weights_${index}`, [weights.length / biases.length, biases.length], weights),
      initializer(`biases_${index}`, [biases.length], biases),
    ]),
  };
}

function forestPart({ trees, votes, classes }: ForestModel): Part {
  const ensemble = {
    trees: { ...emptyTrees(0, trees.left.length), ...trees },
    baseValues: classes.map(() => 0),
    leafValues: votes,
  };
  const normalise = node(
    'ai.onnx.ml.Normalizer',
    ['votes'],
    ['probabilities'],
    [attribute.string('norm', 'L1')],
  );
  return { nodes: [treeEnsembleNode('inputs', 'votes', ensemble), normalise], initializers: [] };
}

/** From `inputs` to `label`, by way of `probabilities` where the model has them. */
export function classifierPart(model: Classifier): Part {
  if (model.kind === 'svm') return svmPart(model);
  const { nodes, initializers } =
    model.kind === 'boost'
      ? { nodes: boostNodes(model.booster, 'inputs', 'probabilities'), initializers: [] }
      : model.kind === 'mlp'
        ? mlpPart(model)
        : forestPart(model);
  return {
    nodes: [
      ...nodes,
      node('ArgMax', ['probabilities'], ['best'], [attribute.int('axis', 1), attribute.int('keepdims', 0)]),
      node('Gather', ['classes', 'best'], ['label']),
    ],
    initializers: [
      ...initializers,
      initializer('classes', [model.classes.length], BigInt64Array.from(model.classes, BigInt)),
    ],
  };
}
