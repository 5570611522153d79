import { CLASSIFIER_KINDS, type ClassifierKind, paramsSchemas } from '@rangecast/classifiers/params';
import { parseOptions, RangecastError } from '@rangecast/errors';
import type { StudyRequest } from './request/index.ts';

export interface Setting {
  bar_s: number;
  ahead_s: number;
}

export interface StudyPlan {
  settings: Setting[];
  models: ClassifierKind[];
}

const THESIS_BARS = [60, 30, 15, 5];
const THESIS_BARS_AHEAD = [5, 2, 1];

export const toMs = (seconds: number): number => Math.round(seconds * 1000);
export const barsAhead = ({ bar_s, ahead_s }: Setting): number => toMs(ahead_s) / toMs(bar_s);
export const settingName = ({ bar_s, ahead_s }: Setting): string => `${bar_s} s bars, ${ahead_s} s ahead`;
export const isSameSetting = (one: Setting, other: Setting): boolean =>
  one.bar_s === other.bar_s && one.ahead_s === other.ahead_s;

/** Fit for a folder's name: 0.5 s bars and 1 s ahead give `0_5s-1s`. */
export const settingSlug = ({ bar_s, ahead_s }: Setting): string =>
  `${bar_s}s-${ahead_s}s`.replaceAll('.', '_');

function refuse(message: string): never {
  throw new RangecastError('invalid_input', message);
}

function settingsOf({ bar, ahead }: StudyRequest): Setting[] {
  const bars = bar ?? THESIS_BARS;
  const settings = bars
    .flatMap((bar_s) =>
      (ahead ?? THESIS_BARS_AHEAD.map((count) => (count * toMs(bar_s)) / 1000)).map((ahead_s) => ({
        bar_s,
        ahead_s,
      })),
    )
    .filter((setting) => Number.isInteger(barsAhead(setting)));
  const unusedAhead = ahead?.find((length) => !settings.some(({ ahead_s }) => ahead_s === length));
  const unusedBar = bar?.find((length) => !settings.some(({ bar_s }) => bar_s === length));
  if (unusedAhead ?? unusedBar)
    refuse(
      `${unusedAhead ?? ahead?.join(' or ')} s ahead is not a whole number of bars of ${unusedBar ?? bars.join(' or ')} s. Both are in seconds: 5 bars of 60 s are 300 s ahead.`,
    );
  return settings;
}

function modelsOf({ model, params }: StudyRequest): ClassifierKind[] {
  const kinds = model ?? [...CLASSIFIER_KINDS];
  if (!params) return kinds;
  const named = kinds.filter((kind) => Object.keys(params).every((key) => key in paramsSchemas[kind].shape));
  const candidates = model ?? named;
  if (candidates.length !== 1)
    refuse(
      `Fixed params belong to one model. Name it with --model: ${(named.length > 1 ? named : kinds).join(', ')}.`,
    );
  parseOptions(paramsSchemas[candidates[0]], params, `the params of ${candidates[0]}`);
  return candidates;
}

/** What a request asks for. It throws on one that contradicts itself, before any data is read. */
export function planStudy(request: StudyRequest): StudyPlan {
  if (!request.symbol && !request.file?.length)
    refuse('No ticks were named. Pass --file, or a symbol such as DEMO.');
  if (request.save && !request.symbol)
    refuse(
      'A saved classifier belongs to a symbol. Name one, as in `rangecast study EURUSD --file ticks.csv --save`.',
    );
  if (request.save && !request.protocol.includes('forward'))
    refuse(
      'Only the forward protocol saves a classifier, since a random split overstates its scores. Add it to --protocol.',
    );
  return { settings: settingsOf(request), models: modelsOf(request) };
}
