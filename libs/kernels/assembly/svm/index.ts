export * from '../arena';
export {
  improveDual,
  intercept,
  measureGap,
  raiseCost,
  startDual,
  tune,
  totalSteps,
  totalChanged,
  totalWork,
} from './dual';
export { addKernelSums } from './kernel-sums';
export { clusterPoints } from './points';
