import { RangecastError } from '@rangecast/errors';
import { DEMO_SYMBOL, intervalMs, intervalSchema } from '@rangecast/notation';
import * as z from 'zod';
import { counted, Reading } from '../read/reading.ts';
import { symbolOf, type TickRequest } from '../request.ts';
import { stretchesOf } from '../store/spans.ts';
import type { DataSummary } from './convert.ts';
import { loadAny } from './load-any.ts';

export const importOptionsSchema = z.object({
  market: z
    .string()
    .regex(/^[a-z\d][a-z\d-]{0,39}$/, 'expected a name such as binance-spot or binance-futures')
    .optional(),
  replace: z.boolean().default(false),
});

export type ImportSummary = DataSummary & { symbol: string; market: string; added: number; replaced: number };

export function storableSymbolOf(request: TickRequest): string {
  if (symbolOf(request) !== DEMO_SYMBOL) return symbolOf(request);
  throw new RangecastError(
    'invalid_input',
    `${DEMO_SYMBOL} is simulated and never stored. Choose another symbol.`,
  );
}

/** Adds files to the store. Rows that contradict stored ones stop it before anything is written, unless `replace`. */
export async function importData(
  request: TickRequest,
  { market: stated, replace }: z.output<typeof importOptionsSchema>,
): Promise<ImportSummary> {
  const symbol = storableSymbolOf(request);
  if (!request.file?.length)
    throw new RangecastError('invalid_input', 'There is nothing to import. Pass --file.');
  const reading = new Reading(request);
  const { series, extent, ...rest } = await loadAny(request, reading);
  if (reading.market && stated === 'binance-spot')
    throw new RangecastError(
      'conflict',
      `The header is that of ${reading.market}, not ${stated}. Leave out --market.`,
    );
  const market = stated ?? reading.market ?? 'file';
  const { interval } = extent;
  if (interval && !intervalSchema.safeParse(interval).success)
    throw new RangecastError(
      'invalid_data',
      `The ${counted(extent.rows, 'candle')} are ${interval} apart, which is no usual length. Check them with rangecast data check.`,
    );
  const { Shelf } = await import('../store/shelf.ts');
  const fetched = interval ? stretchesOf(series.time, intervalMs(interval)) : [];
  const { added, conflicts } = await new Shelf(request.home, symbol, interval ?? 'ticks').update(
    market,
    request.signal,
    (add) => add({ rows: series, fetched, onConflict: replace ? 'replace' : 'refuse' }),
  );
  return { symbol, market, ...extent, added, replaced: conflicts, ...rest };
}
