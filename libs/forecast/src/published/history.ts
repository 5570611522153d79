import { RangecastError } from '@rangecast/errors';
import { type CandleColumns, LOOKBACK } from '@rangecast/features';
import { loadCandles } from '@rangecast/market-data';
import { formatInstant, instantSchema, intervalMs } from '@rangecast/notation';
import { slotSchema } from '@rangecast/registry';
import * as z from 'zod';
import type { Surroundings } from '../context.ts';
import type { ModelSet } from '../predict/model-set.ts';
import { sourceOf } from '../rows/request.ts';
import type { Entry } from './entry.ts';
import { type LoggedEntry, readLogged } from './log.ts';
import { type Outcome, outcomesIn } from './outcomes.ts';
import { type ReplayedEntry, replayModel } from './replay.ts';

/** One replay reaches no further back from `to` than this many candles. */
const REPLAY_CANDLES = 10_000;

export const historyRequestSchema = z.object({
  from: instantSchema.optional().describe('The earliest `as_of`'),
  to: instantSchema.optional().describe('The latest `as_of`'),
  horizon: slotSchema.optional().describe('Only this horizon'),
  limit: z.int().min(1).max(10_000).default(2000).describe('Keep about this many, the newest'),
  replay: z
    .boolean()
    .default(false)
    .describe('Where none was logged, add what the live model would have said'),
  spaced: z
    .boolean()
    .default(false)
    .describe('Keep one forecast for each length of its horizon, so that none overlap'),
});

type HistoryRequest = z.output<typeof historyRequestSchema>;
type Labelled = (LoggedEntry & { origin: 'logged' }) | (ReplayedEntry & { origin: 'replayed' });

export type PastForecast = Labelled & { outcome: Outcome | null };

export interface ForecastHistory {
  symbol: string;
  /** Oldest first. */
  forecasts: PastForecast[];
  /** The `to` that gives the page before this one, if there may be one. */
  earlier_to: string | null;
}

/** A symbol's live models, and when its newest known candle closed. */
interface Subject {
  symbol: string;
  models: ModelSet;
  until: number;
}

const isOnGrid = (asOf: number, horizonLength: string): boolean => asOf % intervalMs(horizonLength) === 0;

async function candlesBetween(
  { symbol, until }: Subject,
  interval: string,
  [firstAsOf, end]: [number, number],
  surroundings: Surroundings,
): Promise<CandleColumns> {
  const to = Math.min(end, until);
  const from = Math.min(firstAsOf, to) - intervalMs(interval);
  const span = { interval, from: formatInstant(from), to: formatInstant(to) };
  return (await loadCandles({ ...sourceOf(symbol, span, surroundings), before: LOOKBACK })).candles;
}

async function replayUnlogged(
  subject: Subject,
  request: HistoryRequest,
  [from, to]: [number, number],
  logged: Entry[],
  surroundings: Surroundings,
): Promise<Labelled[]> {
  const { served, interval } = subject.models;
  const candles = await candlesBetween(subject, interval, [from, to], surroundings);
  const known = new Set(logged.map(({ horizon, as_of }) => `${horizon} ${Date.parse(as_of)}`));
  const replayed: Labelled[] = [];
  for (const [horizon, model] of Object.entries(served)) {
    if (horizon !== (request.horizon ?? horizon)) continue;
    const isWanted = (asOf: number): boolean =>
      !known.has(`${horizon} ${asOf}`) && (!request.spaced || isOnGrid(asOf, model.metadata.horizon_length));
    for (const entry of await replayModel(model, candles, from, isWanted))
      replayed.push({ ...entry, origin: 'replayed' });
  }
  return replayed;
}

async function withOutcomes(
  subject: Subject,
  entries: Labelled[],
  surroundings: Surroundings,
): Promise<PastForecast[]> {
  const outcomes = new Map<Entry, Outcome | null>();
  for (const interval of new Set(entries.map((entry) => entry.interval))) {
    const own = entries.filter((entry) => entry.interval === interval);
    const end = own.reduce((latest, { valid_until }) => Math.max(latest, Date.parse(valid_until)), 0);
    const candles = await candlesBetween(subject, interval, [Date.parse(own[0].as_of), end], surroundings);
    const outcomeOf = outcomesIn(candles, interval);
    for (const entry of own) outcomes.set(entry, outcomeOf(entry));
  }
  return entries.map((entry) => ({ ...entry, outcome: outcomes.get(entry) ?? null }));
}

/** Past forecasts beside what then happened. */
export async function forecastHistory(
  subject: Subject,
  request: HistoryRequest,
  surroundings: Surroundings,
): Promise<ForecastHistory> {
  const { symbol, models, until } = subject;
  const { horizon, limit, replay, spaced } = request;
  if (request.from && request.to && request.from > request.to)
    throw new RangecastError('invalid_input', `from ${request.from} is after to ${request.to}. Swap them.`);
  const to = Math.min(until, request.to ? Date.parse(request.to) : Infinity);
  const asked = request.from ? Date.parse(request.from) : 0;
  const reach = (spaced ? REPLAY_CANDLES : Math.min(limit, REPLAY_CANDLES)) * intervalMs(models.interval);
  const from = replay ? Math.max(asked, to - reach + 1) : asked;

  const span = { from: formatInstant(from), to: formatInstant(to) };
  const logged = await readLogged(surroundings.home, symbol, {
    ...span,
    horizon,
    enough: spaced ? Infinity : limit,
  });
  const entries = logged
    .filter(({ as_of, horizon_length }) => !spaced || isOnGrid(Date.parse(as_of), horizon_length))
    .map((entry): Labelled => ({ ...entry, origin: 'logged' }))
    .concat(
      replay && from <= to ? await replayUnlogged(subject, request, [from, to], logged, surroundings) : [],
    )
    .sort((one, other) => (one.as_of < other.as_of ? -1 : Number(one.as_of > other.as_of)));

  // A page holds all of a candle's entries or none, so that paging by time loses nothing.
  const kept = entries.filter(({ as_of }) => as_of >= (entries.at(-limit)?.as_of ?? ''));
  const hasEarlier = kept.length < entries.length || kept.length > limit || (from > asked && kept.length > 0);
  return {
    symbol,
    forecasts: await withOutcomes(subject, kept, surroundings),
    earlier_to: hasEarlier ? formatInstant(Date.parse(kept[0].as_of) - 1) : null,
  };
}
