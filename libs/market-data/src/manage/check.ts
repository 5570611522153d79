import { join } from 'node:path';
import { RangecastError } from '@rangecast/errors';
import { formatDuration, formatInstant, intervalMs } from '@rangecast/notation';
import { HOUR_MS } from '../calendar.ts';
import { findGaps } from '../gaps.ts';
import { commonest, findInterval } from '../interval.ts';
import { fileInputs } from '../read/inputs.ts';
import { readSeries } from '../read/read-files.ts';
import { type Batch, counted, type Finding, Reading, type Rows } from '../read/reading.ts';
import { spanOf } from '../request.ts';
import { viewSpan } from '../series.ts';
import { readManifest, symbolFolder } from '../store/manifest.ts';
import { storableSymbolOf } from './import.ts';
import type { AnyRequest } from './load-any.ts';
import { type Extent, extentOf } from './summary.ts';

const FAULTS = ['unreadable', 'impossible', 'conflicting'] as const;
const CHECKS = {
  candles: [...FAULTS, 'repeated', 'gaps', 'off_grid', 'spikes', 'unordered', 'empty', 'text'],
  ticks: [...FAULTS, 'repeated', 'gaps', 'crossed', 'spikes', 'unordered', 'one_sided', 'empty', 'text'],
};

export type CheckReport = Extent & {
  /** False if a row would stop `train`, `study` or `data import`. */
  ok: boolean;
  timezone: string | null;
  findings: Record<string, Finding>;
  notes: string[];
};

/** A spike is a move of at least `times` the median of its block of rows, and of at least `floor`. */
const SPIKE = { candles: { times: 20, floor: 0.02 }, ticks: { times: 50, floor: 0.002 }, blockRows: 500 };
const TICK_GAP_MS = HOUR_MS;

function recordGaps({ kind, rows: { time, place } }: Batch, lengthMs: number, reading: Reading): void {
  for (const { index, from, to, missing } of findGaps(time, lengthMs)) {
    const detail =
      kind === 'ticks'
        ? `no ticks from ${formatInstant(time[index - 1])} to ${formatInstant(to)}`
        : `${counted(missing, 'candle')} missing from ${formatInstant(from)} to ${formatInstant(to)}`;
    reading.record('gaps', place[index], detail);
  }
}

function recordOffGrid({ time, place }: Rows, lengthMs: number, reading: Reading): void {
  // Long candles follow a local clock, which moves with the seasons.
  const grid = lengthMs % HOUR_MS === 0 ? HOUR_MS : lengthMs;
  const phase = commonest(time.length, (row) => time[row] % grid);
  for (let row = 0; row < time.length; row++)
    if (time[row] % grid !== phase)
      reading.record(
        'off_grid',
        place[row],
        `${formatInstant(time[row])} is off the ${formatDuration(lengthMs)} grid`,
      );
}

function recordSpikes({ kind, rows }: Batch, lengthMs: number, reading: Reading): void {
  const { time, place } = rows;
  const [high, low, close] = (
    kind === 'ticks' ? [rows.bid, rows.bid, rows.bid] : [rows.high, rows.low, rows.close]
  ) as Float64Array[];
  const moves = time.map((_, row) => {
    const previous = time[row] - time[row - 1] <= lengthMs ? close[row - 1] : close[row];
    return Math.max(high[row], previous) / Math.min(low[row], previous) - 1;
  });
  for (let start = 0; start < moves.length; start += SPIKE.blockRows) {
    const block = moves.subarray(start, start + SPIKE.blockRows);
    if (block.every((move) => move < SPIKE[kind].floor)) continue;
    const sorted = moves
      .slice(Math.max(0, start + block.length - SPIKE.blockRows), start + block.length)
      .filter(Boolean)
      .sort();
    const usual = sorted[sorted.length >> 1];
    block.forEach((move, offset) => {
      if (move < Math.max(SPIKE[kind].floor, SPIKE[kind].times * usual)) return;
      const detail = `${formatInstant(time[start + offset])} moves ${(100 * move).toFixed(1)}%, ${Math.round(move / usual)} times the usual`;
      reading.record('spikes', place[start + offset], detail);
    });
  }
}

function storedFolder(request: AnyRequest): string {
  const symbol = storableSymbolOf(request);
  const names = Object.keys(readManifest(request.home, symbol)?.series ?? {});
  const asked = request.ticks ? 'ticks' : request.interval && formatDuration(intervalMs(request.interval));
  const name = asked ?? (names.includes('5m') ? '5m' : names[0]);
  if (names.includes(name)) return join(symbolFolder(request.home, symbol), name);
  throw new RangecastError('not_found', `The store has no such data of ${symbol}. See rangecast data list.`);
}

/** Surveys files, or a stored symbol, without stopping at a bad row. */
export async function checkData(request: AnyRequest): Promise<CheckReport> {
  const reading = new Reading(request, 'survey');
  const paths = request.file?.length ? request.file : [storedFolder(request)];
  const { kind, rows: all } = await readSeries(await fileInputs(paths, request), reading);
  const rows = viewSpan(all, ...spanOf({ ...request, now: Infinity }));
  const interval = kind === 'candles' ? findInterval(rows, reading) : undefined;
  const lengthMs = interval ?? TICK_GAP_MS;
  recordGaps({ kind, rows }, lengthMs, reading);
  if (interval) recordOffGrid(rows, interval, reading);
  recordSpikes({ kind, rows }, lengthMs, reading);
  return {
    ...extentOf(kind, rows.time, interval),
    ok: FAULTS.every((fault) => !reading.findings[fault]),
    timezone: reading.timezone ?? null,
    findings: Object.fromEntries(
      CHECKS[kind].map((name) => [name, reading.findings[name] ?? { count: 0, examples: [] }]),
    ),
    notes: reading.assumptions,
  };
}
