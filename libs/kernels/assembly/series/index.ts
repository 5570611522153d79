// Arithmetic on whole series of f64. Each series has room after its last row, so no loop has a tail.

export { allocate, arenaTop, rewindArena } from '../arena';
export {
  divide,
  divideBy,
  divideOr,
  floor,
  log,
  lookUp,
  max,
  min,
  multiply,
  narrow,
  sqrt,
} from './pointwise';
export { weightedSum } from './weighted-sum';
