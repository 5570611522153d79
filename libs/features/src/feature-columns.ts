import { SeriesProgram } from '@rangecast/kernels/series';
import type { CandleColumns } from './candles.ts';
import { type FeatureSet, formulasOf } from './formulas.ts';
import { prepareIngredients } from './ingredients.ts';
import { remembered } from './remembered.ts';

/** The first candles give no feature row: the 50-candle windows are not yet full. */
export const WARM_UP = 50;

export interface FeatureColumns {
  names: string[];
  columns: Float32Array[];
}

export function featureNames(set: FeatureSet): string[] {
  return Object.keys(formulasOf(set));
}

const programFor = remembered((set: FeatureSet, intervalMs: number) => {
  const formulas = formulasOf(set);
  const ingredients = prepareIngredients(intervalMs);
  const program = new SeriesProgram<CandleColumns>(
    Object.values(formulas).map((formula) => formula(ingredients)),
  );
  return { names: Object.keys(formulas), program };
});

/**
 * One row for each candle from `firstCandle` on. A row depends on that candle and the `LOOKBACK - 1` before
 * it, to the last bit, wherever the candles begin or end. `notFinite` has the columns with a NaN or an infinity.
 */
export function computeFeatures(
  candles: CandleColumns,
  set: FeatureSet,
  intervalMs: number,
  firstCandle = WARM_UP,
  newColumn = (rows: number): Float32Array => new Float32Array(rows),
): FeatureColumns & { notFinite: Set<Float32Array> } {
  const { names, program } = programFor(set, intervalMs);
  const rows = Math.max(0, candles.time.length - firstCandle);
  const columns = names.map(() => newColumn(rows));
  return { names: [...names], columns, notFinite: program.run(candles, firstCandle, columns) };
}
