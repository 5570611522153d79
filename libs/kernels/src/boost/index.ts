import type { ArenaExports } from '../kernel.ts';

/** The exports of assembly/boost, which documents them. Arrays are passed by address. */
export interface BoostExports extends ArenaExports {
  findCuts(values: number, count: number, maxBins: number, cuts: number): number;
  assignBins(values: number, count: number, cuts: number, bins: number): number;
  setDataset(
    columns: number,
    cuts: number,
    binCounts: number,
    features: number,
    trainingRows: number,
    rows: number,
  ): void;
  copyToBands(start: number, end: number): void;
  setSettings(
    maxDepth: number,
    eta: number,
    lambda: number,
    alpha: number,
    gamma: number,
    minChildWeight: number,
    subsample: number,
    colsample: number,
    seed: number,
    leafQuantile: number,
  ): void;
  allocateWorkspace(): void;
  newLearner(labels: number, weights: number, isWeighted: boolean): number;
  selectLearner(learner: number, margins: number): void;
  squaredErrorGradients(): void;
  slopeGradients(under: number, equal: number, over: number): void;
  logisticGradients(): void;
  softmax(margins: number, probabilities: number, classes: number, stride: number): void;
  softmaxGradients(probabilities: number, label: number): void;
  residualQuantile(rows: number, count: number, quantile: number): number;
  growTree(tree: number): void;
  growTwoTrees(tree: number, first: number, second: number): void;
  nodeCount(): number;
  nodeField(field: number): number;
}

/** The order of the trainer's node arrays, as in assembly/boost/nodes.ts. */
export const NODE_FIELD = { left: 0, feature: 1, default_left: 2, value: 3, weight: 4, gain: 5, cover: 6 };
