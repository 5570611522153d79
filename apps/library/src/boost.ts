import * as boost from '@rangecast/boost';
import type { BinnedMatrix, Features, Model, Numbers, Params, TrainOptions } from '@rangecast/boost';
import { paramsSchema } from '@rangecast/boost/params';
import { parseOptions } from '@rangecast/errors';

export {
  addModels,
  type BinnedMatrix,
  contributions,
  type Features,
  fromJson,
  gainImportance,
  type Model,
  type Numbers,
  type Objective,
  type Params,
  predict,
  type PredictOptions,
  predictRow,
  predictRowOutputs,
  type Round,
  toJson,
  type TrainOptions,
  type Trees,
} from '@rangecast/boost';
export { RangecastError } from '@rangecast/errors';
export { boostToOnnx as toOnnx } from '@rangecast/onnx';

/**
 * Fits gradient-boosted trees, with XGBoost's parameters and defaults.
 *
 * @example
 * const model = train(table.select(['size', 'age']), table.getChild('price'), { max_depth: 4 });
 * const prices = predict(model, newRows);
 */
export function train(
  data: Features | BinnedMatrix,
  labels: Numbers,
  params: Params = {},
  options?: TrainOptions,
): Model {
  return boost.train(data, labels, parseOptions(paramsSchema, params), options);
}

/** Fits a model to each set of labels, binning the rows once. Each equals what `train` would give. */
export function trainEach(
  data: Features | BinnedMatrix,
  labelSets: Numbers[],
  params: Params = {},
  options?: TrainOptions<Numbers[]>,
): Model[] {
  return boost.trainEach(data, labelSets, parseOptions(paramsSchema, params), options);
}

/** Bins features once, for several fits with different parameters. */
export function binMatrix(data: Features, params: Pick<Params, 'max_bin'> = {}): BinnedMatrix {
  return boost.binMatrix(data, parseOptions(paramsSchema, params));
}
