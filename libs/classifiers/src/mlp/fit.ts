import { RangecastError } from '@rangecast/errors';
import { type Kernel, type Random, seededRandom, withKernel } from '@rangecast/kernels';
import type { MlpExports } from '@rangecast/kernels/mlp';
import type { Dataset } from '../dataset.ts';
import type { Targets } from '../labels.ts';
import type { MlpModel, Progress } from '../model.ts';
import type { Params } from '../params/index.ts';
import { descend } from './descend.ts';
import { minimise, type Point } from './lbfgs.ts';
import { Network } from './network.ts';

const MAX_WEIGHTS = 20e6;

/** Glorot's uniform start, for the biases too, as in scikit-learn. */
function randomLayers(
  sizes: number[],
  activation: Params<'mlp'>['activation'],
  random: Random,
): MlpModel['layers'] {
  const weightCount = sizes.slice(1).reduce((sum, outputs, layer) => sum + sizes[layer] * outputs, 0);
  if (weightCount > MAX_WEIGHTS)
    throw new RangecastError(
      'limit_exceeded',
      `The network would have ${weightCount} weights, and the limit is ${MAX_WEIGHTS}. Lower hidden_layer_sizes.`,
    );
  return sizes.slice(1).map((outputs, layer) => {
    const bound = Math.sqrt((activation === 'logistic' ? 2 : 6) / (sizes[layer] + outputs));
    const draw = (length: number): Float32Array =>
      new Float32Array(length).map(() => (2 * random() - 1) * bound);
    return { weights: draw(sizes[layer] * outputs), biases: draw(outputs) };
  });
}

function runLbfgs(
  network: Network,
  codes: number,
  params: Params<'mlp'>,
  progress: Progress,
): { iterations: number; loss: number } {
  const objective = (position: Float64Array): Point => {
    network.parameters.set(position);
    const value = network.measureLoss(codes, params.alpha) / network.rowCount;
    const gradient = new Float64Array(network.gradients);
    for (let index = 0; index < gradient.length; index++) gradient[index] /= network.rowCount;
    return { position, value, gradient };
  };
  const { position, value, iterations } = minimise(
    objective,
    new Float64Array(network.parameters),
    params,
    progress,
  );
  network.parameters.set(position);
  return { iterations, loss: value };
}

export function fitMlp(
  data: Dataset,
  { classes, codes }: Targets,
  params: Params<'mlp'>,
  progress: Progress,
): MlpModel {
  const random = seededRandom(params.random_state);
  const sizes = [data.columns.length, ...params.hidden_layer_sizes, classes.length];
  const start = randomLayers(sizes, params.activation, random);
  return withKernel('mlp', (kernel: Kernel<MlpExports>) => {
    const network = new Network(kernel, start, params.activation, data);
    const codeAddress = kernel.copyIn(codes);
    const outcome =
      params.solver === 'lbfgs'
        ? runLbfgs(network, codeAddress, params, progress)
        : descend(network, codeAddress, params, random, progress);
    if (!Number.isFinite(outcome.loss) || !network.parameters.every(Number.isFinite))
      throw new RangecastError(
        'invalid_data',
        'The MLP diverged. Scale the data, or lower learning_rate_init.',
      );
    const layers = network.toLayers(network.parameters);
    return { kind: 'mlp', params, classes, feature_count: sizes[0], layers, ...outcome };
  });
}
