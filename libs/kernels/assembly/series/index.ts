// Arithmetic on whole series of f64. Each series is padded to a whole number of vectors, so no loop has a tail.

export { allocate, arenaTop, rewindArena } from '../arena';
export {
  add,
  divide,
  divideOr,
  log,
  max,
  min,
  multiply,
  narrow,
  scaleAndShift,
  sqrt,
  subtract,
} from './pointwise';
export { rollingMax, rollingMean } from './rolling';
