import { inlineExecutor } from '@rangecast/compute';
import { parseOptions } from '@rangecast/errors';
import { classifyRequestSchema, classifyTicks } from '@rangecast/study';
import { CLASS_NAMES, directionText, pipsText, settingName } from '@rangecast/study/wording';
import type { Command } from 'commander';
import { sessionOf } from '../session.ts';
import { printJson, printLines, tableLines } from '../terminal.ts';
import { requestOf } from './request.ts';

export async function classify(symbol: string, command: Command): Promise<void> {
  const { home, endpoints, json } = sessionOf(command);
  const request = parseOptions(classifyRequestSchema, {
    ...requestOf(command, classifyRequestSchema),
    symbol,
  });
  const result = await classifyTicks(request, { home, endpoints, now: Date.now, executor: inlineExecutor });
  if (json) return printJson(result);
  for (const one of result.classifications) {
    const rows = one.calls.map(({ as_of, bid, ask, label }) => [
      as_of,
      String(bid),
      String(ask),
      CLASS_NAMES[label + 1].toLowerCase(),
    ]);
    printLines(
      `${result.symbol}, ${settingName(one)}: ${one.model} ${one.model_version}`,
      `In its test: direction ${directionText(one.metrics)}, pips after the spread ${pipsText(one.metrics)}`,
      ...tableLines([['as of', 'bid', 'ask', 'call'], ...rows]),
      '',
    );
  }
  printLines(
    ...Object.entries(result.unavailable).map(([slot, reason]) => `No call from ${slot}: ${reason}`),
    ...result.warnings,
  );
}
