export * from '../arena';
export {
  gradients,
  measureLoss,
  parameterBytes,
  parameters,
  startNetwork,
  writeProbabilities,
} from './network';
export { shuffleRows } from './shuffle';
export { stepAdam, stepSgd } from './steps';

// Exported only to keep them out of line: V8 optimises a function between calls, never during one.
export { activate, backThrough, squash } from './activations';
export { addLineProducts, combineLines } from './tile';
