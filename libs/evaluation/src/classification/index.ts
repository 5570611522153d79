export { ClusteredMean, type Estimate } from './clustered-mean.ts';
export { type ClassificationScores, scoreClassification } from './scores.ts';
