import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatInstant } from '@rangecast/notation';
import type { Span } from '../calendar.ts';
import type { Series } from '../series.ts';
import { readManifest } from '../store/manifest.ts';
import type { Shelf } from '../store/shelf.ts';
import type { Extent } from './summary.ts';

export type StoredSeries = Extent & { symbol: string; market: string | null };

const ALL_TIME: Span = [-Infinity, Infinity];

/** The store needs Arrow, which commands that only read files should not wait for. */
export async function openShelf<S extends Series>(
  home: string,
  symbol: string,
  name: string,
): Promise<Shelf<S>> {
  const { Shelf } = await import('../store/shelf.ts');
  return new Shelf<S>(home, symbol, name);
}

export async function describeStored(home: string, symbol: string, name: string): Promise<StoredSeries> {
  const market = readManifest(home, symbol)?.market ?? null;
  const shelf = await openShelf(home, symbol, name);
  const { kind } = shelf;
  const stored: StoredSeries = {
    symbol,
    market,
    kind,
    interval: kind === 'ticks' ? null : name,
    rows: 0,
    first: null,
    last: null,
  };
  for (const { time } of kind === 'ticks' ? shelf.parts(ALL_TIME) : [shelf.read(ALL_TIME)]) {
    if (time.length === 0) continue;
    stored.rows += time.length;
    stored.first ??= formatInstant(time[0]);
    stored.last = formatInstant(time[time.length - 1]);
  }
  return stored;
}

export async function listData(home: string): Promise<StoredSeries[]> {
  const symbols = existsSync(join(home, 'data')) ? readdirSync(join(home, 'data')).sort() : [];
  const listed = [];
  for (const symbol of symbols)
    for (const name of Object.keys(readManifest(home, symbol)?.series ?? {}))
      listed.push(await describeStored(home, symbol, name));
  return listed;
}
