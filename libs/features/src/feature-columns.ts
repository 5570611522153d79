import { withSeries } from '@rangecast/kernels/series';
import { type CandleColumns, sliceCandles } from './candles.ts';
import { type FeatureSet, formulasOf } from './formulas.ts';
import { LOOKBACK, prepareIngredients } from './ingredients.ts';

/** The first candles give no feature row: the 50-candle windows are not yet full. */
export const WARM_UP = 50;

/** Rows computed at a time, so that memory use is flat and the series stay in cache. */
const BLOCK_ROWS = 8192;

export interface FeatureColumns {
  names: string[];
  columns: Float32Array[];
}

export function featureNames(set: FeatureSet): string[] {
  return Object.keys(formulasOf(set));
}

/**
 * One row for each candle from `firstCandle` on. A row depends on that candle and the `LOOKBACK - 1` before
 * it, to the last bit, wherever the candles begin or end.
 */
export function computeFeatures(
  candles: CandleColumns,
  set: FeatureSet,
  intervalMs: number,
  firstCandle = WARM_UP,
  allocate: (bytes: number) => ArrayBufferLike = (bytes) => new ArrayBuffer(bytes),
): FeatureColumns {
  const formulas = Object.entries(formulasOf(set));
  const rows = Math.max(0, candles.time.length - firstCandle);
  const buffer = allocate(rows * formulas.length * 4);
  const columns = formulas.map((_, column) => new Float32Array(buffer, column * rows * 4, rows));

  for (let row = 0; row < rows; row += BLOCK_ROWS) {
    const start = firstCandle + row;
    const history = Math.min(start, LOOKBACK - 1);
    withSeries((space) => {
      const block = sliceCandles(candles, start - history, start + BLOCK_ROWS);
      const ingredients = prepareIngredients(space, block, intervalMs);
      formulas.forEach(([, formula], column) =>
        space.briefly(() => columns[column].set(formula(ingredients).narrowed().subarray(history), row)),
      );
    });
  }
  return { names: formulas.map(([name]) => name), columns };
}
