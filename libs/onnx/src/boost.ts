import { baseMargin, type Model } from '@rangecast/boost';
import { encodeModel, type Message, node, tensorInfo } from './graph.ts';
import { treeEnsembleNode } from './tree-ensemble.ts';

const LINKS: Partial<Record<Model['objective'], string>> = {
  'binary:logistic': 'Sigmoid',
  'multi:softprob': 'Softmax',
};

/** The nodes that compute `predict`: from a float tensor [rows, features] to one [rows, outputs]. */
export function boostNodes(model: Model, input: string, output: string): Message[] {
  const ensemble = {
    trees: model.trees,
    baseValues: new Array<number>(model.outputs).fill(baseMargin(model)),
  };
  const link = LINKS[model.objective];
  if (!link) return [treeEnsembleNode(input, output, ensemble)];
  // A separate node, because onnxruntime ignores post_transform when there is one output.
  const margin = `${output}_margin`;
  return [treeEnsembleNode(input, margin, ensemble), node(link, [margin], [output])];
}

/** An ONNX file with the input `features`, float [rows, features], and the output `prediction`, float [rows, outputs]. */
export function boostToOnnx(model: Model): Uint8Array {
  return encodeModel({
    name: 'boosted_trees',
    inputs: [tensorInfo('features', 'float', ['rows', model.num_feature])],
    outputs: [tensorInfo('prediction', 'float', ['rows', model.outputs])],
    nodes: boostNodes(model, 'features', 'prediction'),
    metadata: {
      objective: model.objective,
      ...(model.feature_names && { feature_names: JSON.stringify(model.feature_names) }),
    },
  });
}
