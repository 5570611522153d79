export * from '../arena';
export { assignBins, findCuts } from './binning';
export { setDataset } from './dataset';
export { growTree, startModel } from './grower';
export { nodeField } from './nodes';
export {
  logisticGradients,
  setTarget,
  slopeGradients,
  softmax,
  softmaxGradients,
  squaredErrorGradients,
} from './objectives';
export { residualQuantile } from './quantile';

// Exporting the hot loops keeps the compiler from merging them into their callers. V8 optimises a function
// between calls, never during one, and allocates registers better in a small one.
export { sortByByte } from './binning';
export { copyToBands } from './dataset';
export { fillCells, sumCells } from './gradients';
export { addToGroup, addToTwoGroups, subtractHistogram } from './histogram';
export { addToMargins, fitLeaf } from './leaves';
export { binOfRank, partition } from './partition';
export { placePivot } from './quantile';
export { sampleRows } from './sampling';
export { findSplit, scoreGroup } from './split';
export { gatherBins, gatherCells, rankBins } from './tile';
