import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readStored, replaceFile } from '@rangecast/registry/files';
import type { Recipe } from '../options/config.ts';

const FORMAT_VERSION = 1;

/** Parameters hold only for the recipe, horizon and candles that they were tuned with. */
export interface TunedScope {
  recipe: Recipe;
  horizon_candles: number;
  interval: string;
}

export interface Tuned extends TunedScope {
  params: Record<string, number>;
  /** When the last candle that the search saw had closed. */
  tuned_until: string;
}

const fileOf = (home: string, symbol: string): string => join(home, 'tuned', `${symbol}.json`);

const isSameScope = (a: TunedScope, b: TunedScope): boolean =>
  a.recipe === b.recipe && a.horizon_candles === b.horizon_candles && a.interval === b.interval;

function readAll(home: string, symbol: string): Tuned[] {
  const stored = readStored<{ entries: Tuned[] }>(fileOf(home, symbol), FORMAT_VERSION, {
    code: 'invalid_data',
    advice: 'Delete it to go back to the default parameters.',
    isWhole: ({ entries }) => entries.every((entry) => entry.params && Date.parse(entry.tuned_until) > 0),
  });
  return stored?.entries ?? [];
}

export function readTuned(home: string, symbol: string, scope: TunedScope): Tuned | undefined {
  return readAll(home, symbol).find((entry) => isSameScope(entry, scope));
}

/** Replaces what is saved for the `searched` scopes with the `winners`. */
export async function saveTuned(
  home: string,
  symbol: string,
  searched: TunedScope[],
  winners: Tuned[],
): Promise<void> {
  const kept = readAll(home, symbol).filter((entry) => !searched.some((scope) => isSameScope(entry, scope)));
  const file = fileOf(home, symbol);
  mkdirSync(dirname(file), { recursive: true });
  const stored = {
    format_version: FORMAT_VERSION,
    entries: [
      ...kept,
      ...winners.map(({ recipe, horizon_candles, interval, params, tuned_until }) => ({
        recipe,
        horizon_candles,
        interval,
        params,
        tuned_until,
      })),
    ],
  };
  await replaceFile(file, `${JSON.stringify(stored, null, 2)}\n`);
}
