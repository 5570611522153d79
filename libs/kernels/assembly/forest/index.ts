export * from '../arena';
export {
  features,
  growTree,
  lefts,
  outOfBagAccuracy,
  startGrowing,
  thresholds,
  votes,
  writeVotes,
} from './grower';
export { setSample } from './sample';
export { startSplitting } from './split';
export { startVoting, vote } from './voting';

// Exported only to keep them out of line: V8 optimises a function between calls, never during one.
export { partition } from '../boost/partition';
export { drawSample, tallyRows } from './sample';
export { fillHistogram, scanBins } from './split';
export { addVotes, descendLevel } from './voting';
