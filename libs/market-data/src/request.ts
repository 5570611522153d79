import { RangecastError } from '@rangecast/errors';
import type { Span } from './calendar.ts';
import type { Patience } from './http.ts';
import type { Endpoints, SourceOptions } from './options/index.ts';

/** What any slow job accepts. */
export interface Watch {
  signal?: AbortSignal;
  onProgress?: (fraction: number, detail?: string) => void;
}

/** Options must have passed `sourceOptionsSchema`, and the symbol `symbolSchema`. */
export interface TickRequest extends SourceOptions, Watch, Patience {
  symbol?: string;
  home: string;
  endpoints?: Endpoints;
}

export interface CandleRequest extends TickRequest {
  /** Return no more than this many candles, the newest. */
  count?: number;
  /** Also return up to this many candles from before `from`. */
  before?: number;
}

export interface Source {
  kind: 'file' | 'demo' | 'binance' | 'store';
  /** For people. It holds no absolute path. */
  label: string;
  simulated: boolean;
}

export const DEMO_SOURCE: Source = { kind: 'demo', label: 'DEMO (simulated)', simulated: true };

/** How much is fetched or simulated when nothing says how much. */
export const USUAL_DAYS = { candles: 365, ticks: 7 };

/** The times asked for, which never reach past the present. Without `from` they begin at -Infinity. */
export function spanOf({ from, to, now = Date.now() }: Pick<TickRequest, 'from' | 'to' | 'now'>): Span {
  if (from && to && Date.parse(from) >= Date.parse(to))
    throw new RangecastError('invalid_input', `--from ${from} is not before --to ${to}. Swap or widen them.`);
  return [from ? Date.parse(from) : -Infinity, Math.min(now, to ? Date.parse(to) : Infinity)];
}

export function symbolOf({ symbol }: TickRequest): string {
  if (symbol) return symbol;
  throw new RangecastError(
    'invalid_input',
    'No data was named. Give a symbol, such as DEMO, or pass --file.',
  );
}
