export { contiguousStretches, type Fold, forwardFolds, stratifiedFolds } from './folds.ts';
export { type HalvingRound, successiveHalving } from './halving.ts';
