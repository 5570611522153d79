import { allocateZeroed } from '../arena';
import { Dataset } from './dataset';

/** One model being fitted. Its float arrays have a place for each training row, then zeros to a whole vector. */
@unmanaged
export class Learner {
  labels: usize;
  weights: usize;
  isWeighted: bool;
  /** Of the output being fitted, for the validation rows too. */
  margins: usize;

  // See gradients.ts.
  gradients: usize;
  hessians: usize;
  hasUnitHessians: bool;
  cells: usize;
  gradientScale: f64;
  hessianScale: f64;

  // See nodes.ts.
  nodes: usize;
  nodeCapacity: i32;
  nodeCount: i32;

  @inline static arrayBytes(): usize {
    return (<usize>((Dataset.trainingRows + 3) & ~3)) << 2;
  }
}

/** The learner that gradients, leaves and nodes refer to. */
export let learner: Learner = changetype<Learner>(0);

export function newLearner(labels: usize, weights: usize, isWeighted: bool): Learner {
  const created = changetype<Learner>(allocateZeroed(offsetof<Learner>()));
  created.labels = labels;
  created.weights = weights;
  created.isWeighted = isWeighted;
  created.gradients = allocateZeroed(Learner.arrayBytes());
  created.hessians = allocateZeroed(Learner.arrayBytes());
  created.cells = allocateZeroed(Learner.arrayBytes() * 2);
  return created;
}

export function selectLearner(selected: Learner, margins: usize): void {
  learner = selected;
  learner.margins = margins;
}
