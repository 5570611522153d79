export * from '../arena';
export { setTrees } from './model';
export { predictRows, startPredicting } from './predict';
export { expectedValue, explain, startExplaining } from './shap';

// Exported so that they stay separate functions, which V8 can optimise while their caller is running.
export { assignBins } from '../boost/binning';
export { explainRow } from './shap';
export { sweepTree } from './sweep';
export { prepareSteps, walkTree } from './walk';
