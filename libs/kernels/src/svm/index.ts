import type { ArenaExports } from '../kernel.ts';

/** Rows in a block of points. assembly/svm/points.ts has the layout. */
export const BLOCK_ROWS = 16;

export interface SvmExports extends ArenaExports {
  clusterPoints(points: number, features: number, count: number, order: number): number;
  startDual(points: number, features: number, count: number, signs: number): number;
  raiseCost(cost: number): void;
  measureGap(): number;
  improveDual(tolerance: number): number;
  intercept(): number;
  addKernelSums(
    targets: number,
    targetCount: number,
    sources: number,
    sourceCount: number,
    features: number,
    weights: number,
    outputs: number,
    negligible: number,
    sums: number,
  ): void;
}
