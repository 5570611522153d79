import { gainImportance, type Model, toJson } from '@rangecast/boost';
import { defineTask, type Task } from '@rangecast/compute';
import { summarise } from '../backtest/summarise.ts';
import { walk } from '../backtest/walk.ts';
import { fitHorizon } from '../fit/fit-horizon.ts';
import type { FitPlan } from '../fit/plan.ts';
import type { HorizonRows } from '../rows/dataset.ts';
import { takeRows } from '../rows/select.ts';
import { runTrial } from '../tune/trial.ts';

/** Rows, and the indices of those to use. */
export interface FitInput {
  rows: HorizonRows;
  usable: Int32Array;
  plan: FitPlan;
}

export const fitTask = defineTask({
  name: 'fit.horizon',
  run: ({ rows, usable, plan }: FitInput, { progress }) => fitHorizon(takeRows(rows, usable), plan, progress),
});

export const exportTask = defineTask({
  name: 'fit.export',
  // The files are several times the size of the model, and take longer to send than to write.
  local: true,
  async run(model: Model) {
    const { boostToOnnx } = await import('@rangecast/onnx');
    const shares = gainImportance(model, 'total_gain').map((share, at): [string, number] => [
      model.feature_names![at],
      share,
    ]);
    const importance = Object.fromEntries(shares.sort(([, a], [, b]) => b - a));
    return { json: toJson(model), onnx: boostToOnnx(model), importance };
  },
});

export const walkTask = defineTask({ name: 'fit.walk', run: walk });

export const summaryTask = defineTask({ name: 'fit.summary', run: summarise });

export const trialTask = defineTask({
  name: 'fit.trial',
  run: ({ rows, usable, plan }: FitInput, { progress }) => runTrial(takeRows(rows, usable), plan, progress),
});

export const tasks: Task[] = [fitTask, exportTask, walkTask, summaryTask, trialTask];
