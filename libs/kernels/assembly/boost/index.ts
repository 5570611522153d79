export * from '../arena';
export { assignBins, findCuts } from './binning';
export { copyToBands, setDataset } from './dataset';
export { newLearner, selectLearner } from './learner';
export { nodeCount, nodeField } from './nodes';
export {
  logisticGradients,
  slopeGradients,
  softmax,
  softmaxGradients,
  squaredErrorGradients,
} from './objectives';
export { residualQuantile } from './quantile';
export { allocateWorkspace, growTree, growTwoTrees } from './round';
export { setSettings } from './settings';

// Exporting the hot loops keeps the compiler from merging them into their callers. V8 optimises a function
// between calls, never during one, and allocates registers better in a small one.
export { sortSample, sortUnseen } from './binning';
export { fillCells } from './gradients';
export { addToGroup, addToTwoGroups, clearBytes, subtractHistogram } from './histogram';
export { addToMargins, fitLeaf } from './leaves';
export { addPairsToGroup, gatherPairs, separateGroup } from './paired-histogram';
export { partition } from './partition';
export { placePivot } from './quantile';
export { flipCoins } from './sampling';
export { sortByByte } from './sort';
export { addSparseRows, countExceptions, listExceptions } from './sparse';
export { findSplit, searchGroup } from './split';
export { binOfRank, gatherBins, gatherCells, rankBins } from './tile';
