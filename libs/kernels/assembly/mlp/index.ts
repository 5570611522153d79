export * from '../arena';
export { gradients, measureLoss, parameterBytes, parameters, startNetwork, writeProbabilities } from './network';
export { shuffleRows } from './shuffle';
export { stepAdam, stepSgd } from './steps';
