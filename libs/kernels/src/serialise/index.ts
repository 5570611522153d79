import type { TreeHolderExports } from '../trees/index.ts';

/** The exports of assembly/serialise, which documents them. Arrays are passed by address. */
export interface SerialiseExports extends TreeHolderExports {
  writeTrees(start: number, features: number): number;
  liftNumbers(text: number, length: number, into: number, outline: number, outlineRoom: number): number;
  writeNodeColumn(start: number, column: number): number;
  writeModes(start: number): number;
  writeLeafColumn(start: number, column: number, width: number, outputs: number): number;
  writeLeafValues(start: number, values: number, width: number): number;
}

/** As in assembly/serialise/onnx.ts. */
export const ONNX_COLUMN = {
  tree: 0,
  node: 1,
  feature: 2,
  trueNode: 3,
  falseNode: 4,
  missingIsTrue: 5,
  output: 6,
};
