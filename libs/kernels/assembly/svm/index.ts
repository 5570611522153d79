export * from '../arena';
export { improveDual, intercept, measureGap, raiseCost, startDual } from './dual';
export { addKernelSums } from './kernel-sums';
export { clusterPoints } from './points';

// Exported only to keep them out of line: V8 optimises a function between calls, never during one.
export { addWeightedLines, listNear, writeTile } from './kernel-sums';
export { distancesToKernel } from './points';
export { moveSmallestFirst } from './ranking';
export { applyStep, choosePartner, curvatures } from './smo';
