import { predict } from '@rangecast/boost';
import type { RowRange } from '@rangecast/evaluation';
import { fitRecipe } from '../fit/fit-horizon.ts';
import type { FitPlan } from '../fit/plan.ts';
import { rowLosses } from '../fit/score.ts';
import type { OnProgress } from '../progress.ts';
import type { HorizonRows } from '../rows/dataset.ts';
import { sliceRows } from '../rows/select.ts';
import { bySide } from '../sides.ts';

/** The share of the rows that only trains. The rest is scored in five folds, each by a fit on all before it. */
const LEAD_SHARE = 0.4;
const SELECTION_FOLDS = 3;
const FOLDS = 5;

export interface Trial {
  /** The MAE on the earlier folds, which choose a candidate. */
  selection_mae: number;
  /** The loss of each row of the later folds, which must confirm that choice. */
  confirmation: Float64Array;
}

function foldsOf(rows: number): RowRange[] {
  const edge = (fold: number): number => Math.round(rows * (LEAD_SHARE + ((1 - LEAD_SHARE) * fold) / FOLDS));
  return Array.from({ length: FOLDS }, (_, fold) => [edge(fold), edge(fold + 1)]);
}

export function confirmationRows(rows: number): number {
  return rows - foldsOf(rows)[SELECTION_FOLDS][0];
}

/** Row losses add up two sides. */
export function maeOf(losses: Float64Array): number {
  return losses.reduce((sum, loss) => sum + loss, 0) / losses.length / 2;
}

export function runTrial(rows: HorizonRows, plan: FitPlan, progress: OnProgress): Trial {
  const folds = foldsOf(rows.time.length);
  const horizon = plan.window.candles;
  const losses = new Float64Array(rows.time.length);
  folds.forEach(([start, end], fold) => {
    // The last rows before a fold have targets inside it, so they are purged.
    const { models } = fitRecipe(sliceRows(rows, [0, start - horizon]), plan, (part) =>
      progress((fold + part) / FOLDS),
    );
    const scored = sliceRows(rows, [start, end]);
    losses.set(
      rowLosses(
        scored,
        bySide((side) => predict(models[side], scored.features)),
      ),
      start,
    );
  });
  const [confirmFrom] = folds[SELECTION_FOLDS];
  return {
    selection_mae: maeOf(losses.subarray(folds[0][0], confirmFrom - horizon)),
    confirmation: losses.slice(confirmFrom),
  };
}
