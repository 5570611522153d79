import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parseOptions } from '@rangecast/errors';
import type { LiveScore } from '@rangecast/forecast/monitoring';
import { symbolSchema } from '@rangecast/notation';
import { readStored, replaceFile } from '@rangecast/registry/files';
import { IF_DAMAGED } from '../records/read.ts';
import { RECORD_FORMAT, runsFolder } from '../records/record.ts';

export interface LiveError extends LiveScore {
  checked_at: string;
  symbol: string;
  horizon: string;
  model_version: string;
  /** Why the model counts as degraded, if it does. */
  degraded?: string;
}

/** Three weeks of hourly checks of four horizons. */
const MAX_POINTS = 2016;

function fileOf(home: string, symbol: string): string {
  return join(runsFolder(home), 'live_errors', `${parseOptions(symbolSchema, symbol)}.json`);
}

/** A symbol's live error at each check that had new outcomes, oldest first. */
export function readLiveErrors(home: string, symbol: string): LiveError[] {
  return readStored<{ points: LiveError[] }>(fileOf(home, symbol), RECORD_FORMAT, IF_DAMAGED)?.points ?? [];
}

export async function appendLiveErrors(home: string, symbol: string, checked: LiveError[]): Promise<void> {
  const known = readLiveErrors(home, symbol);
  const keyOf = ({ horizon, model_version, to }: LiveError): string => `${horizon} ${model_version} ${to}`;
  const keys = new Set(known.map(keyOf));
  const fresh = checked.filter((point) => !keys.has(keyOf(point)));
  if (fresh.length === 0) return;
  const file = fileOf(home, symbol);
  const points = [...known, ...fresh].slice(-MAX_POINTS);
  await mkdir(dirname(file), { recursive: true });
  await replaceFile(file, JSON.stringify({ format_version: RECORD_FORMAT, points }));
}
