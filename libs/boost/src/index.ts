export { binMatrix, type BinnedMatrix, BINS } from './binning.ts';
export { addModels, type Staircase, staircaseModel } from './compose.ts';
export { contributions } from './contributions.ts';
export { loadTrees } from './load-trees.ts';
export { fromJson } from './from-json.ts';
export { gainImportance } from './importance.ts';
export {
  type ArrowColumn,
  type ArrowTable,
  type Features,
  matchFeatures,
  type Matrix,
  type Numbers,
  toFloats,
  toMatrix,
} from './matrix.ts';
export { baseMargin, emptyTrees, type Model, type Objective, treeCount, type Trees } from './model.ts';
export type { Params } from './params/index.ts';
export { predict, type PredictOptions, predictRow, predictRowOutputs } from './predict.ts';
export type { Round } from './rounds.ts';
export { withMainNames } from './settings.ts';
export { toJson } from './to-json.ts';
export { train, trainEach, type TrainOptions } from './train.ts';
