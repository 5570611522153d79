import { Floats } from './arrays';
import { learner } from './learner';
import { setBranch, setTotals } from './nodes';
import { residualQuantile } from './quantile';
import { bestWeight, Settings } from './settings';

/** Makes `node` a leaf fitted to the listed rows, and returns its output. */
export function fitLeaf(node: i32, rows: usize, count: i32, isRoot: bool): f32 {
  const gradients = learner.gradients;
  const hessians = learner.hessians;
  let gradient: f64 = 0;
  let hessian: f64 = 0;
  const end = rows + ((<usize>count) << 2);
  for (let at = rows; at < end; at += 4) gradient += Floats.get(gradients, load<i32>(at));
  if (learner.hasUnitHessians) hessian = count;
  else for (let at = rows; at < end; at += 4) hessian += Floats.get(hessians, load<i32>(at));
  let weight = isRoot && hessian < Settings.minChildWeight ? 0 : bestWeight(gradient, hessian);
  if (!isNaN(Settings.leafQuantile) && hessian > 0)
    weight = residualQuantile(rows, count, Settings.leafQuantile);
  const value = <f32>weight * Settings.eta;
  setBranch(node, -1, 0, false, value, 0);
  setTotals(node, value, <f32>hessian);
  return value;
}

export function addToMargins(rows: usize, count: i32, value: f32): void {
  const margins = learner.margins;
  for (const end = rows + ((<usize>count) << 2); rows < end; rows += 4) {
    const row = load<i32>(rows);
    Floats.set(margins, row, Floats.get(margins, row) + value);
  }
}
