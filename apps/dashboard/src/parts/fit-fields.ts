import type { View } from '../html.ts';
import { api, bodyOf, type Reply, symbolParam } from '../service/client.ts';
import { type Loaded, useLoaded } from '../service/hooks.ts';
import { field, menu, type Values } from './form.ts';

type Settings = Reply<(typeof api.settings)[':symbol']['$get']>;

export const useSettings = (symbol: string): Loaded<Settings> =>
  useLoaded(() => bodyOf(api.settings[':symbol'].$get({ param: symbolParam(symbol) })), [symbol]);

/** What a training and a backtest both ask. Only a training is bound by the API's most samples. */
export function fitFields(settings: Settings, most?: number): View[] {
  const { samples, min_samples, horizons, recipe } = settings;
  const recipes = [recipe, recipe === 'anchored' ? 'standard' : 'anchored'];
  return [
    field('Samples', 'samples', {
      type: 'number',
      min: min_samples,
      max: most,
      placeholder: String(samples),
    }),
    menu('Horizon', 'horizon', [
      ['all', 'All horizons'],
      ...Object.entries(horizons).map(([name, candles]): [string, string] => [
        name,
        `${name} (${candles} candles)`,
      ]),
    ]),
    menu(
      'Recipe',
      'recipe',
      recipes.map((name) => [name, name]),
    ),
  ];
}

export function fitOptions({
  samples,
  horizon,
  recipe,
}: Values): Partial<Pick<Settings, 'recipe'>> & { samples?: number; horizon: string } {
  return { samples: samples ? Number(samples) : undefined, horizon, recipe: recipe as Settings['recipe'] };
}
