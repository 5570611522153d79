import { parseOptions } from '@rangecast/errors';
import type { TickRequest } from '@rangecast/market-data';
import {
  checkData,
  convertData,
  downloadData,
  importData,
  importOptionsSchema,
  listData,
} from '@rangecast/market-data/manage';
import { sourceOptionsSchema } from '@rangecast/market-data/options';
import { symbolSchema } from '@rangecast/notation';
import type { Command } from 'commander';
import { reportFailure } from '../failure.ts';
import { interruptSignal, sessionOf } from '../session.ts';
import { printJson, printLines, progressBar } from '../terminal.ts';
import { checkLines, convertLines, downloadLines, importLines, listLines } from './reports.ts';
import { sourceOptionsOf } from './source-options.ts';

const requestSchema = sourceOptionsSchema.extend({ symbol: symbolSchema.optional() });

/** Runs one job under a progress bar, and prints its result as JSON or as lines. */
async function run<Result>(
  symbol: string | undefined,
  command: Command,
  job: (request: TickRequest & { ticks?: boolean }) => Promise<Result>,
  linesOf: (result: Result) => string[],
  signal = interruptSignal(),
): Promise<Result> {
  const { home, endpoints, json } = sessionOf(command);
  const options = parseOptions(requestSchema, { ...sourceOptionsOf(command), symbol });
  const { ticks } = command.opts<{ ticks?: boolean }>();
  const bar = progressBar(command.name());
  const onProgress = (fraction: number, detail?: string): void => bar.update(fraction, detail);
  const result = await job({ ...options, ticks, home, endpoints, signal, onProgress }).finally(() =>
    bar.clear(),
  );
  if (json) printJson(result);
  else printLines(...linesOf(result));
  return result;
}

export async function download(symbols: string[], command: Command): Promise<void> {
  const signal = interruptSignal();
  for (const symbol of symbols) {
    if (signal.aborted) return;
    await run(symbol, command, downloadData, downloadLines, signal).catch((thrown) =>
      reportFailure(thrown, sessionOf(command).json, { symbol }),
    );
  }
}

export async function importFiles(symbol: string, command: Command): Promise<void> {
  const options = parseOptions(importOptionsSchema, command.opts());
  await run(symbol, command, (request) => importData(request, options), importLines);
}

export async function check(symbol: string | undefined, command: Command): Promise<void> {
  const { ok } = await run(symbol, command, checkData, checkLines);
  if (!ok) process.exitCode = 1;
}

export async function convert(symbol: string | undefined, command: Command): Promise<void> {
  const { out } = command.opts<{ out: string }>();
  await run(
    symbol,
    command,
    (request) => convertData(request, out),
    (summary) => convertLines(summary, out),
  );
}

export async function list(command: Command): Promise<void> {
  await run(
    undefined,
    command,
    async ({ home }) => ({ series: await listData(home) }),
    ({ series }) => listLines(series),
  );
}
