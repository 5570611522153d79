import { inputCount, type Pipeline, preprocessingMap } from '@rangecast/classifiers';
import { attribute, encodeModel, initializer, node, tensorInfo } from '../graph.ts';
import { classifierPart, type Part } from './models.ts';

/** TensorProto.DataType. */
const FLOAT = 1;
const DOUBLE = 11;

/** Computes in doubles, as training did: rounding to floats any earlier could change a tree's branch. */
function preprocessingPart(pipeline: Pipeline, origin: Float64Array): Part {
  const map = preprocessingMap(pipeline);
  const shifts = origin.map((value, index) => (map?.biases[index] ?? 0) - value);
  return {
    nodes: [
      node('Cast', ['features'], ['doubles'], [attribute.int('to', DOUBLE)]),
      ...(map ? [node('MatMul', ['doubles', 'projection'], ['projected'])] : []),
      node('Add', [map ? 'projected' : 'doubles', 'shifts'], ['shifted']),
      node('Cast', ['shifted'], ['inputs'], [attribute.int('to', FLOAT)]),
    ],
    initializers: [
      ...(map ? [initializer('projection', [inputCount(pipeline), shifts.length], map.weights)] : []),
      initializer('shifts', [shifts.length], shifts),
    ],
  };
}

/**
 * One ONNX graph for the scaler, PCA and classifier. Its input is `features`, float [rows, columns]. Its outputs
 * are `label`, int64 [rows], and, except for an SVM, `probabilities`, float [rows, classes].
 */
export function classifierToOnnx(pipeline: Pipeline): Uint8Array {
  const { model } = pipeline;
  const classifier = classifierPart(model);
  const parts = [
    preprocessingPart(pipeline, classifier.origin ?? new Float64Array(model.feature_count)),
    classifier,
  ];
  return encodeModel({
    name: model.kind,
    inputs: [tensorInfo('features', 'float', ['rows', inputCount(pipeline)])],
    outputs: [
      tensorInfo('label', 'int64', ['rows']),
      ...(model.kind === 'svm' ? [] : [tensorInfo('probabilities', 'float', ['rows', model.classes.length])]),
    ],
    nodes: parts.flatMap(({ nodes }) => nodes),
    initializers: parts.flatMap(({ initializers }) => initializers),
    metadata: { classes: JSON.stringify(model.classes), params: JSON.stringify(model.params) },
  });
}
