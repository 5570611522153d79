import {
  type CandleColumns,
  computeFeatures,
  computeTargets,
  type FeatureColumns,
  type FeatureSet,
  type Targets,
  type TargetWindow,
  unbrokenRuns,
} from '@rangecast/features';
import { bySide } from '../sides.ts';

/** A row for each of a run of candles. */
export interface Dataset {
  time: Float64Array;
  features: FeatureColumns;
  /** 1 where every feature is finite. */
  finite: Uint8Array;
  /** By horizon name. */
  targets: Record<string, Targets>;
}

/** What fitting one horizon needs of a dataset. */
export interface HorizonRows extends Targets {
  time: Float64Array;
  features: FeatureColumns;
}

function finiteRows(rows: number, columns: Iterable<Float32Array>): Uint8Array {
  const finite = new Uint8Array(rows).fill(1);
  for (const column of columns)
    for (let row = 0; row < column.length; row++) if (column[row] - column[row] !== 0) finite[row] = 0;
  return finite;
}

export function buildDataset(
  candles: CandleColumns,
  firstCandle: number,
  set: FeatureSet,
  windows: Record<string, TargetWindow>,
  intervalMs: number,
  newColumn?: (rows: number) => Float32Array,
): Dataset {
  const { notFinite, ...features } = computeFeatures(candles, set, intervalMs, firstCandle, newColumn);
  const runs = unbrokenRuns(candles.time, intervalMs);
  const targets = Object.entries(windows).map(([name, window]): [string, Targets] => {
    const all = computeTargets(candles, window, intervalMs, runs);
    return [name, bySide((side) => all[side].subarray(firstCandle))];
  });
  return {
    time: candles.time.subarray(firstCandle),
    features,
    finite: finiteRows(features.columns[0].length, notFinite),
    targets: Object.fromEntries(targets),
  };
}

export function horizonRows({ time, features, targets }: Dataset, horizon: string): HorizonRows {
  return { time, features, ...targets[horizon] };
}

/** The rows with finite features and a known target. */
export function usableRows({ finite, targets }: Dataset, horizon: string): Int32Array {
  const { high } = targets[horizon];
  const usable = new Int32Array(finite.length);
  let count = 0;
  for (let row = 0; row < finite.length; row++)
    if (finite[row] && !Number.isNaN(high[row])) usable[count++] = row;
  return usable.subarray(0, count);
}
