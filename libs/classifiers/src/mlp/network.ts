import { type Kernel, withKernel } from '@rangecast/kernels';
import { ACTIVATIONS, type MlpExports } from '@rangecast/kernels/mlp';
import { type Dataset, writeRowMajor } from '../dataset.ts';
import type { MlpModel } from '../model.ts';

type Layers = MlpModel['layers'];

/** A network and its rows, loaded into the kernel. */
export class Network {
  readonly kernel: Kernel<MlpExports>;
  readonly rowCount: number;
  /** The address of the row numbers, in the order in which batches take them. */
  readonly order: number;
  readonly #shape: Layers;
  readonly #data: number;

  constructor(
    kernel: Kernel<MlpExports>,
    layers: Layers,
    activation: (typeof ACTIVATIONS)[number],
    { columns }: Dataset,
  ) {
    this.kernel = kernel;
    this.#shape = layers;
    const rowCount = (this.rowCount = columns[0].length);
    const sizes = Int32Array.of(columns.length, ...layers.map(({ biases }) => biases.length));
    kernel.exports.startNetwork(kernel.copyIn(sizes), sizes.length, ACTIVATIONS.indexOf(activation));
    this.order = kernel.copyIn(new Int32Array(rowCount).map((_, row) => row));
    this.#data = kernel.allocate(rowCount * columns.length * 4);
    writeRowMajor({ columns }, kernel.view(Float32Array, this.#data, rowCount * columns.length));
    this.#split(this.parameters).forEach(({ weights, biases }, layer) => {
      weights.set(layers[layer].weights);
      biases.set(layers[layer].biases);
    });
  }

  /** A window on the kernel's memory, like `gradients`. */
  get parameters(): Float32Array {
    return this.#window(this.kernel.exports.parameters.value);
  }

  get gradients(): Float32Array {
    return this.#window(this.kernel.exports.gradients.value);
  }

  /** Copies parameters or gradients out, layer by layer. */
  toLayers(values: Float32Array): Layers {
    return this.#split(values).map(({ weights, biases }) => ({
      weights: weights.slice(),
      biases: biases.slice(),
    }));
  }

  /** The summed, penalised loss of `count` rows from position `first`. Its gradient is left in `gradients`. */
  measureLoss(codes: number, alpha: number, first = 0, count = this.rowCount): number {
    return this.kernel.exports.measureLoss(this.#data, codes, this.order + first * 4, count, alpha);
  }

  /** [row][class]. */
  probabilities(): Float32Array {
    const length = this.rowCount * this.#shape.at(-1).biases.length;
    const address = this.kernel.allocate(length * 4);
    this.kernel.exports.writeProbabilities(this.#data, this.order, this.rowCount, address);
    return this.kernel.copyOut(Float32Array, address, length);
  }

  #window(address: number): Float32Array {
    return this.kernel.view(Float32Array, address, this.kernel.exports.parameterBytes.value / 4);
  }

  #split(values: Float32Array): Layers {
    let end = 0;
    const next = ({ length }: Float32Array): Float32Array => values.subarray(end, (end += length));
    return this.#shape.map(({ weights, biases }) => ({ weights: next(weights), biases: next(biases) }));
  }
}

export function mlpProbabilities({ layers, params }: MlpModel, data: Dataset): Float32Array {
  return withKernel('mlp', (kernel: Kernel<MlpExports>) =>
    new Network(kernel, layers, params.activation, data).probabilities(),
  );
}
