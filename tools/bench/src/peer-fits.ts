import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadFeatureRows } from '@rangecast/forecast/feature-rows';
import type { SymbolTraining } from '@rangecast/library';
import { runPeer, scratchFolder } from '@rangecast/testing';

export interface TrainingRows {
  columns: Float32Array[];
  high: Float32Array;
  low: Float32Array;
}

/** The very rows that each horizon of a training was fitted on. */
export async function trainingRowsOf(
  { symbol, horizons }: SymbolTraining,
  file?: string[],
): Promise<TrainingRows[]> {
  const surroundings = { home: scratchFolder(), config: {}, now: Date.now };
  const from = Object.values(horizons).at(-1).time_range.from;
  const { rows } = await loadFeatureRows(symbol, { file, from }, surroundings);
  return Object.values(horizons).map(({ horizon, features, time_range, train_samples }) => {
    const first = rows.time.indexOf(Date.parse(time_range.from));
    const column = (name: string): Float32Array =>
      new Float32Array(rows[name].subarray(first, first + train_samples));
    return { columns: features.map(column), high: column(`${horizon}_high`), low: column(`${horizon}_low`) };
  });
}

/** Native libraries on the same fits, each at its best thread setting. */
export function timePeerFits<Name extends 'xgboost' | 'lightgbm'>(
  sets: TrainingRows[],
  params: object,
  libraries: Name[],
  repeats: number,
): Record<Name, { ms: number }> {
  const folder = scratchFolder();
  const save = (name: string, arrays: Float32Array[]): string => {
    const path = join(folder, name);
    writeFileSync(path, Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer))));
    return path;
  };
  const fits = sets.flatMap((set, at) => {
    const features = save(`features-${at}`, set.columns);
    return (['high', 'low'] as const).map((side) => ({
      features,
      labels: save(`${side}-${at}`, [set[side]]),
    }));
  });
  return runPeer('boosting.py', { fits, params: { ...params, n_jobs: undefined }, libraries, repeats });
}
