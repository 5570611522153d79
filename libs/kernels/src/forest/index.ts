import type { ArenaExports } from '../kernel.ts';

export interface ForestExports extends ArenaExports {
  setSample(bins: number, cuts: number, codes: number, rows: number, features: number, classes: number): void;
  startSplitting(isGini: boolean, maxFeatures: number, minSamplesLeaf: number): void;
  startGrowing(maxDepth: number, minSamplesSplit: number, maxNodes: number, tallySpace: number): void;
  growTree(seed: number, tree: number, isBootstrap: boolean): number;
  outOfBagAccuracy(): number;
  writeVotes(isSoft: boolean, weight: number): void;
  lefts: { value: number };
  features: { value: number };
  thresholds: { value: number };
  votes: { value: number };
  startVoting(
    columns: number,
    rows: number,
    classes: number,
    trees: number,
    /** Offsets, lefts, features, thresholds and votes. */
    ...arrays: number[]
  ): void;
  vote(firstTree: number, endTree: number, depths: number, depthCount: number, sums: number): void;
}
