import type { ArenaExports } from '../kernel.ts';

/** The kernel knows an activation by its position here. */
export const ACTIVATIONS = ['tanh', 'logistic', 'relu', 'softmax'] as const;

export interface MlpExports extends ArenaExports {
  parameters: { value: number };
  gradients: { value: number };
  parameterBytes: { value: number };
  startNetwork(sizes: number, layerCount: number, activation: number): void;
  measureLoss(data: number, codes: number, rows: number, count: number, alpha: number): number;
  writeProbabilities(data: number, rows: number, count: number, probabilities: number): void;
  shuffleRows(rows: number, count: number, seed: number): void;
  stepSgd(velocities: number, share: number, rate: number, momentum: number): void;
  stepAdam(means: number, squares: number, share: number, rate: number, step: number): void;
}
