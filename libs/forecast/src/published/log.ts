import { mkdir, open, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseOptions, RangecastError } from '@rangecast/errors';
import { formatInstant, symbolSchema } from '@rangecast/notation';
import { namesIn } from '@rangecast/registry/files';
import type { Forecast } from '../predict/forecast.ts';
import { type Entry, entryOf } from './entry.ts';

// A file for each symbol and UTC day, holding a line of JSON for each horizon of each forecast.

export interface LoggedEntry extends Entry {
  published_at: string;
}

const FORMAT_VERSION = 1;
const DAY_MS = 86_400_000;

const fileOfDay = (instant: string): string => `${instant.slice(0, 10)}.jsonl`;
const folderOf = (home: string, symbol: string): string =>
  join(home, 'runs', 'forecasts', parseOptions(symbolSchema, symbol));
const dayFiles = (folder: string): string[] => namesIn(folder).filter((name) => name.endsWith('.jsonl'));

/** What makes an entry unique, as it stands in its line. */
const keyOf = ({ as_of, horizon, model_version }: Entry): string =>
  JSON.stringify({ as_of, horizon, model_version }).slice(1, -1);

/** Appends the horizons that are not logged yet, and drops the days that are older than `keepDays`. */
export async function logForecast(
  home: string,
  forecast: Forecast,
  { now, keepDays }: { now: number; keepDays: number },
): Promise<void> {
  const folder = folderOf(home, forecast.symbol);
  await mkdir(folder, { recursive: true });
  const file = await open(join(folder, fileOfDay(forecast.as_of)), 'a+');
  try {
    const logged = await file.readFile('utf8');
    // A crash can leave the last line unfinished. It counts for nothing, and must not spoil the next.
    const whole = logged.slice(0, logged.lastIndexOf('\n') + 1);
    const lines = Object.entries(forecast.predictions)
      .map(([horizon, prediction]) => entryOf(forecast, horizon, prediction))
      .filter((entry) => !whole.includes(keyOf(entry)))
      .map((entry) => ({ format_version: FORMAT_VERSION, ...entry, published_at: formatInstant(now) }))
      .map((line) => `${JSON.stringify(line)}\n`);
    await file.appendFile((whole === logged ? '' : '\n') + lines.join(''));
  } finally {
    await file.close();
  }
  const oldest = fileOfDay(formatInstant(Date.parse(forecast.as_of) - keepDays * DAY_MS));
  for (const name of dayFiles(folder)) if (name < oldest) await rm(join(folder, name), { force: true });
}

function parseLine(line: string, file: string): LoggedEntry | undefined {
  let parsed: LoggedEntry & { format_version: number };
  try {
    parsed = JSON.parse(line) as typeof parsed;
  } catch {
    return undefined;
  }
  const { format_version, ...entry } = parsed;
  if (format_version <= FORMAT_VERSION) return entry;
  throw new RangecastError(
    'storage_failed',
    `The forecast log ${file} has format version ${format_version}, and this rangecast reads up to ${FORMAT_VERSION}. Upgrade rangecast.`,
  );
}

/** The entries from `from` to `to` inclusive, oldest first. It reads back only until it has over `enough`. */
export async function readLogged(
  home: string,
  symbol: string,
  { from, to, horizon, enough }: { from: string; to: string; horizon?: string; enough: number },
): Promise<LoggedEntry[]> {
  const folder = folderOf(home, symbol);
  const names = dayFiles(folder).filter((name) => name >= fileOfDay(from) && name <= fileOfDay(to));
  // Two servers on one home folder can append the same entry at the same moment.
  const entries = new Map<string, LoggedEntry>();
  for (const name of names.sort().reverse()) {
    if (entries.size > enough) break;
    for (const line of (await readFile(join(folder, name), 'utf8')).split('\n')) {
      const entry = parseLine(line, name);
      if (!entry || entry.as_of < from || entry.as_of > to) continue;
      if (entry.horizon === (horizon ?? entry.horizon) && !entries.has(keyOf(entry)))
        entries.set(keyOf(entry), entry);
    }
  }
  return [...entries.values()].sort((one, other) => Date.parse(one.as_of) - Date.parse(other.as_of));
}
