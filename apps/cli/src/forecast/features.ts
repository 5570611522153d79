import { parseOptions } from '@rangecast/errors';
import { loadFeatureRows } from '@rangecast/forecast/feature-rows';
import { tableFormatOf, writeTable } from '@rangecast/market-data';
import { sourceOptionsSchema } from '@rangecast/market-data/options';
import { symbolSchema } from '@rangecast/notation';
import type { Command } from 'commander';
import { sourceOptionsOf } from '../data/source-options.ts';
import { sessionOf } from '../session.ts';
import { printJson, printLines } from '../terminal.ts';
import { surroundingsOf } from './surroundings.ts';

const requestSchema = sourceOptionsSchema.extend({ symbol: symbolSchema.optional() });

export async function features(symbol: string | undefined, command: Command): Promise<void> {
  const { out } = command.opts<{ out: string }>();
  const request = parseOptions(requestSchema, { ...sourceOptionsOf(command), symbol });
  tableFormatOf(out);
  const { rows, notes, simulated } = await loadFeatureRows(request.symbol, request, surroundingsOf(command));
  await writeTable(out, rows);
  const columns = Object.keys(rows);
  if (sessionOf(command).json) printJson({ out, rows: rows.time.length, columns, simulated, notes });
  else
    printLines(
      `Wrote ${rows.time.length} ${simulated ? 'simulated ' : ''}rows of ${columns.length} columns to ${out}.`,
      ...notes,
    );
}
