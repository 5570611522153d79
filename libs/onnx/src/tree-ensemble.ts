import { loadTrees, type Trees } from '@rangecast/boost';
import { type Kernel, withKernel } from '@rangecast/kernels';
import { ONNX_COLUMN, type SerialiseExports } from '@rangecast/kernels/serialise';
import { attribute, encodedAttribute, type Message, node } from './graph.ts';

export interface TreeEnsemble {
  trees: Trees;
  /** Where each output starts. Their number is the number of outputs. */
  baseValues: number[];
  /**
   * For a forest: every output's value at each node, laid out as [node][output]. Without it, tree `t` adds its
   * leaf to output `t % outputs`.
   */
  leafValues?: Float32Array;
}

const MOST_BYTES_AN_ENTRY = 11;

/** A node that sums trees: from a float tensor [rows, features] to one [rows, outputs]. */
export function treeEnsembleNode(
  input: string,
  output: string,
  { trees, baseValues, leafValues }: TreeEnsemble,
): Message {
  const outputs = baseValues.length;
  const width = leafValues ? outputs : 1;
  return withKernel('serialise', (kernel: Kernel<SerialiseExports>) => {
    const { exports } = kernel;
    loadTrees(kernel, trees);
    const values = kernel.copyIn(leafValues ?? trees.value);
    const start = kernel.allocate(trees.left.length * width * MOST_BYTES_AN_ENTRY);
    const written = (length: number): Uint8Array => kernel.view(Uint8Array, start, length);
    const perNode = (name: string, column: number): Message =>
      attribute.packedInts(name, written(exports.writeNodeColumn(start, column)));
    const perLeaf = (name: string, column: number): Message =>
      attribute.packedInts(name, written(exports.writeLeafColumn(start, column, width, outputs)));
    return node(
      'ai.onnx.ml.TreeEnsembleRegressor',
      [input],
      [output],
      [
        attribute.int('n_targets', outputs),
        attribute.floats('base_values', baseValues),
        perNode('nodes_treeids', ONNX_COLUMN.tree),
        perNode('nodes_nodeids', ONNX_COLUMN.node),
        perNode('nodes_featureids', ONNX_COLUMN.feature),
        encodedAttribute('nodes_modes', 'strings', written(exports.writeModes(start))),
        attribute.floats('nodes_values', trees.value),
        perNode('nodes_truenodeids', ONNX_COLUMN.trueNode),
        perNode('nodes_falsenodeids', ONNX_COLUMN.falseNode),
        perNode('nodes_missing_value_tracks_true', ONNX_COLUMN.missingIsTrue),
        perLeaf('target_treeids', ONNX_COLUMN.tree),
        perLeaf('target_nodeids', ONNX_COLUMN.node),
        perLeaf('target_ids', ONNX_COLUMN.output),
        attribute.floats(
          'target_weights',
          kernel.view(Float32Array, start, exports.writeLeafValues(start, values, width) / 4),
        ),
      ],
    );
  });
}
