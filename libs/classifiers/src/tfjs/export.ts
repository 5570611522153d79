import { RangecastError } from '@rangecast/errors';
import { inputCount, type Pipeline, preprocessingMap } from '../pipeline.ts';

/** Saved side by side under these names, they load with `tf.loadLayersModel`. */
export interface TfjsFiles {
  'model.json': Uint8Array;
  'weights.bin': Uint8Array;
}

const KERAS_ACTIVATIONS = { tanh: 'tanh', logistic: 'sigmoid', relu: 'relu', softmax: 'softmax' };

/**
 * A TensorFlow.js layers model from the pipeline's input columns to the classes' probabilities. The labels are
 * `classes` in its user-defined metadata.
 */
export function mlpToTfjs(pipeline: Pipeline): TfjsFiles {
  const { model } = pipeline;
  if (model.kind !== 'mlp')
    throw new RangecastError(
      'unsupported_model',
      `Only an MLP exports to TensorFlow.js, and this model is of kind ${model.kind}. Export it to ONNX.`,
    );
  const map = preprocessingMap(pipeline);
  const layers = [
    ...(map ? [{ ...map, name: 'preprocessing', activation: 'linear' }] : []),
    ...model.layers.map((layer, index) =>
      index === model.layers.length - 1
        ? { ...layer, name: 'probabilities', activation: 'softmax' }
        : { ...layer, name: `hidden_${index + 1}`, activation: KERAS_ACTIVATIONS[model.params.activation] },
    ),
  ];
  const configs = layers.map(({ name, activation, biases }, index) => ({
    class_name: 'Dense',
    config: {
      name,
      activation,
      units: biases.length,
      ...(index === 0 && { batch_input_shape: [null, inputCount(pipeline)] }),
    },
  }));
  const specs = layers.flatMap(({ name, weights, biases }) => [
    { name: `${name}/kernel`, shape: [weights.length / biases.length, biases.length], dtype: 'float32' },
    { name: `${name}/bias`, shape: [biases.length], dtype: 'float32' },
  ]);
  const description = {
    format: 'layers-model',
    generatedBy: 'rangecast',
    modelTopology: { class_name: 'Sequential', config: { name: 'mlp', layers: configs } },
    weightsManifest: [{ paths: ['weights.bin'], weights: specs }],
    userDefinedMetadata: { classes: model.classes },
  };
  const values = Float32Array.from(layers.flatMap(({ weights, biases }) => [...weights, ...biases]));
  return {
    'model.json': new TextEncoder().encode(JSON.stringify(description)),
    'weights.bin': new Uint8Array(values.buffer),
  };
}
