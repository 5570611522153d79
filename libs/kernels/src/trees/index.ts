import type { ArenaExports } from '../kernel.ts';

/** Rows predicted at a time, as in assembly/trees/walk.ts. */
export const BLOCK_ROWS = 128;

/** The exports of every kernel that includes assembly/trees/model.ts. */
export interface TreeHolderExports extends ArenaExports {
  setTrees(count: number, offsets: number, ...nodeArrays: number[]): void;
}

/** The exports of assembly/trees, which documents them. Arrays are passed by address. */
export interface TreesExports extends TreeHolderExports {
  startPredicting(features: number, outputs: number, allRows: number): void;
  predictRows(values: number, rows: number, base: number, results: number): void;
  startExplaining(): number;
  expectedValue(tree: number): number;
  explain(
    columns: number,
    rows: number,
    features: number,
    outputs: number,
    rule: number,
    vectors: number,
    results: number,
  ): void;
}
