import { RangecastError } from '@rangecast/errors';
import type { Dataset } from './dataset.ts';
import type { Classifier } from './model.ts';
import { applyPca, type Pca } from './pca.ts';
import { applyScaler, type Scaler } from './scaler.ts';

/** A classifier with the steps before it. PCA supplies as many components as the model has features. */
export interface Pipeline {
  scaler?: Scaler;
  pca?: Pca;
  model: Classifier;
}

/** The scaler and PCA as one step: row × weights + biases. */
export interface AffineMap {
  /** [input][output]. */
  weights: Float64Array;
  biases: Float64Array;
}

/** How many columns the pipeline takes. Throws if its steps do not fit together. */
export function inputCount({ scaler, pca, model }: Pipeline): number {
  const count = (scaler ?? pca)?.mean.length ?? model.feature_count;
  if (pca ? pca.mean.length !== count || model.feature_count > count : model.feature_count !== count)
    throw new RangecastError(
      'feature_mismatch',
      `The steps do not fit together: the first takes ${count} columns${pca ? `, PCA ${pca.mean.length}` : ''} and the model ${model.feature_count}. Pass steps that were fitted one after another.`,
    );
  return count;
}

/** The rows as the pipeline's classifier takes them. */
export function preprocess({ scaler, pca, model }: Pipeline, data: Dataset): Dataset {
  inputCount({ scaler, pca, model });
  const scaled = scaler ? applyScaler(scaler, data) : data;
  return pca ? applyPca(pca, scaled, model.feature_count) : scaled;
}

/** Undefined for a pipeline with no step before its classifier. */
export function preprocessingMap(pipeline: Pipeline): AffineMap | undefined {
  const { scaler, pca, model } = pipeline;
  if (!scaler && !pca) return undefined;
  const [inputs, outputs] = [inputCount(pipeline), model.feature_count];
  const weights = new Float64Array(inputs * outputs);
  const biases = new Float64Array(outputs);
  for (let input = 0; input < inputs; input++) {
    const scale = scaler?.scale[input] ?? 1;
    const shift = (scaler?.mean[input] ?? 0) / scale + (pca?.mean[input] ?? 0);
    for (let output = 0; output < outputs; output++) {
      const loading = pca?.components[output * inputs + input] ?? Number(input === output);
      weights[input * outputs + output] = loading / scale;
      biases[output] -= shift * loading;
    }
  }
  return { weights, biases };
}
