import { RangecastError } from '@rangecast/errors';
import { withKernel } from '@rangecast/kernels';
import type { Dataset } from '../dataset.ts';
import type { Progress } from '../model.ts';
import { frameOf, type SvmKernel, writeClustered } from './points.ts';

export interface Solution {
  /** Each row's multiplier times its sign. */
  weights: Float64Array;
  intercept: number;
}

interface Problem {
  data: Dataset;
  signs: Int8Array;
  gamma: number;
  /** Values of C in rising order. Each starts from the solution of the one before. */
  costs: number[];
  tol: number;
}

/** With every weight at zero, the gradients are 1 and -1. */
const FIRST_GAP = 2;
/** Far beyond what scaled data needs: a guard against a problem too ill-conditioned for 32-bit floats. */
const MAX_STEPS = 2e9;

function converge({ exports }: SvmKernel, tol: number, progress: Progress): void {
  let narrowest = FIRST_GAP;
  for (let steps = 0, gap = exports.measureGap(); gap >= tol; gap = exports.measureGap()) {
    narrowest = Math.min(narrowest, gap);
    progress(Math.log(FIRST_GAP / narrowest) / Math.log(FIRST_GAP / tol));
    const taken = exports.improveDual(tol);
    steps += taken;
    if (taken === 0 || steps > MAX_STEPS)
      throw new RangecastError(
        'invalid_input',
        `The SVM cannot reach tol ${tol}. Scale the data, lower C or raise tol.`,
      );
  }
}

/** Separates the rows of sign 1 from those of sign -1, once for each cost. */
export function solvePair({ data, signs, gamma, costs, tol }: Problem, progress: Progress): Solution[] {
  return withKernel('svm', (kernel: SvmKernel) => {
    const { points, order } = writeClustered(kernel, data.columns, frameOf(data.columns, gamma));
    const orderedSigns = kernel.copyIn(signs.map((_, position) => signs[order[position]]));
    const address = kernel.exports.startDual(points, data.columns.length, signs.length, orderedSigns);
    return costs.map((cost, index) => {
      kernel.exports.raiseCost(cost);
      converge(kernel, tol, (fraction) => progress((index + fraction) / costs.length));
      const weights = new Float64Array(signs.length);
      kernel
        .view(Float64Array, address, signs.length)
        .forEach((weight, position) => (weights[order[position]] = weight));
      return { weights, intercept: kernel.exports.intercept() };
    });
  });
}
