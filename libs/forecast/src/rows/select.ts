import type { RowRange } from '@rangecast/evaluation';
import type { FeatureColumns } from '@rangecast/features';
import type { HorizonRows } from './dataset.ts';

type Column = Float32Array | Float64Array;

function mapColumns(rows: HorizonRows, map: <Values extends Column>(column: Values) => Values): HorizonRows {
  const { time, high, low, features } = rows;
  return {
    time: map(time),
    high: map(high),
    low: map(low),
    features: { names: features.names, columns: features.columns.map(map) },
  };
}

export function sliceRows(rows: HorizonRows, [start, end]: RowRange): HorizonRows {
  return mapColumns(rows, <Values extends Column>(column: Values) => column.subarray(start, end) as Values);
}

/** `indices` ascend. An unbroken run of them costs no copy. */
export function takeRows(rows: HorizonRows, indices: Int32Array): HorizonRows {
  const count = indices.length;
  if (indices[count - 1] - indices[0] === count - 1) return sliceRows(rows, [indices[0], indices[0] + count]);
  return mapColumns(rows, <Values extends Column>(column: Values) => {
    const taken = new (column.constructor as new (length: number) => Values)(count);
    for (let row = 0; row < count; row++) taken[row] = column[indices[row]];
    return taken;
  });
}

/** The named features that exist, in the table's order. */
export function pickFeatures({ names, columns }: FeatureColumns, wanted: string[]): FeatureColumns {
  return {
    names: names.filter((name) => wanted.includes(name)),
    columns: columns.filter((_, column) => wanted.includes(names[column])),
  };
}

export interface WindowSample {
  rows: HorizonRows;
  /** How many horizons fit in the rows without overlapping. */
  windows: number;
}

/** Neighbouring rows share nearly all of a target, so more than this many in one horizon add only time. */
const ROWS_PER_WINDOW = 6;

/** Evenly spaced rows of the wanted features, counting back from the newest. */
export function sampleWindows(rows: HorizonRows, horizon: number, wanted: string[]): WindowSample {
  const stride = Math.ceil(horizon / ROWS_PER_WINDOW);
  const last = rows.time.length - 1;
  const indices = new Int32Array(Math.floor(last / stride) + 1).map((_, at) => (last % stride) + at * stride);
  const features = pickFeatures(rows.features, wanted);
  return { rows: takeRows({ ...rows, features }, indices), windows: rows.time.length / horizon };
}

export function columnNamed({ names, columns }: FeatureColumns, name: string): Float32Array {
  return columns[names.indexOf(name)];
}

/** How many of the ascending `values` are below `limit`. */
export function countBelow(values: ArrayLike<number>, limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
