import type { ClassifierKind } from '@rangecast/classifiers';
import type { Estimate } from '@rangecast/evaluation/classification';
import type { Setting } from '../plan.ts';
import type { ModelResult } from '../result.ts';

export const MODEL_NAMES: Record<ClassifierKind, string> = {
  svm: 'SVM',
  mlp: 'Neural network',
  forest: 'Random forest',
  boost: 'Boosted trees',
};

export const CLASS_NAMES = ['Down', 'Neither', 'Up'];
export const ABSENT = '–';

export const score = (value: number | null | undefined): string => value?.toFixed(3) ?? ABSENT;
export const count = (value: number): string => value.toLocaleString('en-US');
export const percent = (share: number): string => `${Number((100 * share).toFixed(1))}%`;
const signed = (value: number): string => `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(2)}`;
export const seconds = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 0)} s`;
export const shortSetting = ({ bar_s, ahead_s }: Setting): string => `${bar_s}/${ahead_s}`;
export const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);
export const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];

/** The mean, and how far its interval reaches on each side. */
function estimate({ mean, interval }: Estimate, format: (value: number) => string, digits: number): string {
  if (mean === null) return ABSENT;
  return interval ? `${format(mean)} ± ${(interval[1] - mean).toFixed(digits)}` : format(mean);
}

export const directionText = ({ direction }: Pick<ModelResult, 'direction'>): string =>
  estimate(direction, score, 3);
export const pipsText = ({ pips }: Pick<ModelResult, 'pips'>): string => estimate(pips, signed, 2);

/** The parameters that the search varies, each with the word that goes before its value. */
const SEARCHED: Record<ClassifierKind, Record<string, string>> = {
  svm: { C: 'C ', gamma: 'gamma ' },
  mlp: { activation: '', hidden_layer_sizes: '', solver: '' },
  forest: { n_estimators: 'trees ', max_features: '', max_depth: 'depth ', criterion: '', voting: 'vote ' },
  boost: { n_estimators: 'trees ', max_depth: 'depth ', learning_rate: 'rate ' },
};

export function describeParams({ model, params }: Pick<ModelResult, 'model' | 'params'>): string {
  const values = params as Record<string, string | number | number[] | null>;
  return Object.entries(SEARCHED[model])
    .filter(([name]) => values[name] !== 'soft')
    .map(
      ([name, word]) =>
        word + (Array.isArray(values[name]) ? `(${values[name].join(', ')})` : (values[name] ?? 'any')),
    )
    .join(', ');
}
