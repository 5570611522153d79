import type { Kernel } from '@rangecast/kernels';
import { type BoostExports, NODE_FIELD } from '@rangecast/kernels/boost';
import type { Dataset } from './dataset.ts';
import { baseMargin, type Model, shiftOutputs, type Trees } from './model.ts';
import type { Settings } from './settings.ts';
import type { Target } from './target.ts';

/** Keeps the margin of a class that never occurs finite. */
const RAREST = 1e-6;

function weightedMean({ labels, weights }: Target): number {
  let sum = 0;
  let total = 0;
  for (let row = 0; row < labels.length; row++) {
    const weight = weights ? weights[row] : 1;
    sum += weight * labels[row];
    total += weight;
  }
  return sum / total;
}

function centredLogFrequencies({ labels, weights }: Target, classes: number): number[] {
  const totals = new Array<number>(classes).fill(0);
  labels.forEach((label, row) => (totals[label] += weights ? weights[row] : 1));
  const total = totals.reduce((sum, weight) => sum + weight);
  const logs = totals.map((weight) => Math.log(weight / total + RAREST));
  const mean = logs.reduce((sum, log) => sum + log) / classes;
  return logs.map((log) => log - mean);
}

/** The quantile of its residuals that a leaf is refitted to, or NaN if the objective has none. */
function leafQuantile({ objective, quantile_alpha = NaN }: Settings): number {
  return objective === 'reg:absoluteerror' ? 0.5 : objective === 'reg:quantileerror' ? quantile_alpha : NaN;
}

/** Readies a kernel that holds a dataset for any number of boosters with these settings. */
export function prepareKernel({ exports }: Kernel<BoostExports>, settings: Settings): void {
  exports.setSettings(
    settings.max_depth,
    settings.learning_rate,
    settings.reg_lambda,
    settings.reg_alpha,
    settings.gamma,
    settings.min_child_weight,
    settings.subsample,
    settings.colsample_bytree,
    settings.random_state,
    leafQuantile(settings),
  );
  exports.allocateWorkspace();
}

/** One model being fitted in a kernel that holds its dataset. */
export class Booster {
  private readonly learner: number;
  /** Laid out as [output][row], training rows first, with `stride` rows to an output. */
  private readonly margins: number;
  private readonly probabilities: number;
  private readonly stride: number;
  private readonly leafQuantile: number;
  private readonly baseScore: number;
  private readonly classShifts: number[] = [];
  private readonly offsets = [0];

  constructor(
    private readonly kernel: Kernel<BoostExports>,
    private readonly dataset: Dataset,
    private readonly settings: Settings,
    private readonly outputs: number,
    private readonly target: Target,
    validation?: Target,
  ) {
    const { objective, base_score } = settings;
    const { trainingRows, validationRows } = dataset;
    // The kernel reads whole vectors, so every array ends in zeros.
    this.stride = trainingRows + validationRows + 3;
    const labels = this.allocateFloats(this.stride);
    const weights = this.allocateFloats(this.stride);
    this.margins = this.allocateFloats(this.stride * outputs);
    this.probabilities = outputs > 1 ? this.allocateFloats(this.stride * outputs) : 0;
    kernel.view(Float32Array, labels, trainingRows).set(target.labels);
    if (target.weights) kernel.view(Float32Array, weights, trainingRows).set(target.weights);
    else kernel.view(Float32Array, weights, trainingRows).fill(1);
    this.learner = kernel.exports.newLearner(labels, weights, target.weights !== undefined);
    this.leafQuantile = leafQuantile(settings);

    // A base margin replaces the base score, so the model then predicts only what it adds.
    const neutralScore = objective === 'binary:logistic' ? 0.5 : 0;
    this.baseScore = Math.fround(target.baseMargin ? neutralScore : (base_score ?? this.estimateBaseScore()));
    if (outputs > 1 && !target.baseMargin && base_score === undefined)
      this.classShifts = centredLogFrequencies(target, outputs);
    this.startMargins(target, 0);
    if (validation) this.startMargins(validation, trainingRows);
  }

  /** Adds one tree for each output. */
  boost(): void {
    const { exports } = this.kernel;
    if (this.outputs > 1) exports.softmax(this.margins, this.probabilities, this.outputs, this.stride);
    for (let output = 0; output < this.outputs; output++) {
      this.computeGradients(output);
      exports.growTree(this.offsets.length - 1);
      this.recordTree();
    }
  }

  /** Adds a tree to this model and to another of as many rounds, sharing work. Each has one output. */
  boostWith(other: Booster): void {
    this.computeGradients(0);
    other.computeGradients(0);
    this.kernel.exports.growTwoTrees(this.offsets.length - 1, this.learner, other.learner);
    this.recordTree();
    other.recordTree();
  }

  /** Views that last until the next round. */
  validationMargins(): Float32Array[] {
    const { trainingRows, validationRows } = this.dataset;
    return Array.from({ length: this.outputs }, (_, output) =>
      this.marginsOf(output, trainingRows, validationRows),
    );
  }

  /** The model of the first `rounds` rounds. */
  toModel(rounds: number): Model {
    const { kernel, outputs, settings, dataset } = this;
    const offsets = Int32Array.from(this.offsets.slice(0, rounds * outputs + 1));
    const nodes = offsets[rounds * outputs];
    this.selectOutput(0);
    const ints = (field: number): Int32Array =>
      kernel.copyOut(Int32Array, kernel.exports.nodeField(field), nodes);
    const floats = (field: number): Float32Array => new Float32Array(ints(field).buffer);
    const trees: Trees = {
      offsets,
      left: ints(NODE_FIELD.left),
      feature: ints(NODE_FIELD.feature),
      default_left: new Uint8Array(ints(NODE_FIELD.default_left)),
      value: floats(NODE_FIELD.value),
      weight: floats(NODE_FIELD.weight),
      gain: floats(NODE_FIELD.gain),
      cover: floats(NODE_FIELD.cover),
    };
    shiftOutputs(trees, this.classShifts);
    return {
      objective: settings.objective,
      ...(settings.objective === 'reg:quantileerror' && { quantile_alpha: settings.quantile_alpha }),
      outputs,
      num_feature: dataset.features,
      ...(dataset.names && { feature_names: [...dataset.names] }),
      base_score: this.baseScore,
      trees,
    };
  }

  private allocateFloats(length: number): number {
    const address = this.kernel.allocate(length * 4);
    this.kernel.view(Float32Array, address, length).fill(0);
    return address;
  }

  private marginsOf(output: number, firstRow: number, rows: number): Float32Array {
    return this.kernel.view(Float32Array, this.margins + (output * this.stride + firstRow) * 4, rows);
  }

  private selectOutput(output: number): void {
    this.kernel.exports.selectLearner(this.learner, this.margins + output * this.stride * 4);
  }

  private recordTree(): void {
    this.selectOutput(0);
    this.offsets.push(this.kernel.exports.nodeCount());
  }

  private estimateBaseScore(): number {
    const { objective } = this.settings;
    if (objective === 'multi:softprob') return 0;
    if (objective === 'reg:squarederror') return weightedMean(this.target);
    if (objective === 'binary:logistic')
      return Math.min(Math.max(weightedMean(this.target), RAREST), 1 - RAREST);
    // The margins are still zero, so the residuals are the labels.
    const rows = new Int32Array(this.dataset.trainingRows).map((_, row) => row);
    this.selectOutput(0);
    return this.kernel.exports.residualQuantile(
      this.kernel.copyIn(rows),
      rows.length,
      Math.fround(this.leafQuantile),
    );
  }

  private startMargins({ labels, baseMargin: given }: Target, firstRow: number): void {
    const start = baseMargin({ objective: this.settings.objective, base_score: this.baseScore });
    for (let output = 0; output < this.outputs; output++) {
      const margins = this.marginsOf(output, firstRow, labels.length);
      if (!given) margins.fill(start + (this.classShifts[output] ?? 0));
      else if (this.outputs === 1) margins.set(given);
      else for (let row = 0; row < labels.length; row++) margins[row] = given[row * this.outputs + output];
    }
  }

  private computeGradients(output: number): void {
    const { exports } = this.kernel;
    const quantile = this.leafQuantile;
    this.selectOutput(output);
    switch (this.settings.objective) {
      case 'reg:squarederror':
        return exports.squaredErrorGradients();
      case 'reg:absoluteerror':
        return exports.slopeGradients(-1, 0, 1);
      case 'reg:quantileerror':
        return exports.slopeGradients(-quantile, 1 - quantile, 1 - quantile);
      case 'binary:logistic':
        return exports.logisticGradients();
      case 'multi:softprob':
        return exports.softmaxGradients(this.probabilities + output * this.stride * 4, output);
    }
  }
}
