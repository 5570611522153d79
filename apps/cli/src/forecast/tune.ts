import { parseOptions } from '@rangecast/errors';
import type { Tuning } from '@rangecast/forecast';
import { tuneRequestSchema } from '@rangecast/forecast/options';
import { startTuning } from '@rangecast/runs/evaluation';
import type { Command } from 'commander';
import { sourceOptionsOf } from '../data/source-options.ts';
import { sessionOf } from '../session.ts';
import { printJson, printLines } from '../terminal.ts';
import { runWithProgress, skippedLines } from './run.ts';

function printTuning({ symbol, recipe, source, applied, horizons, skipped }: Tuning): void {
  const results = Object.entries(horizons);
  const hasWinner = results.some(([, { outcome }]) => outcome === 'improved');
  printLines(
    `${symbol}: the ${recipe} recipe on ${source.label}`,
    '',
    ...results.flatMap(([horizon, { verdict, candidates, outcome, params }]) => [
      `${horizon}, ${candidates} candidates: ${verdict}`,
      ...(outcome === 'improved' ? [`  ${JSON.stringify(params)}`] : []),
    ]),
    ...skippedLines(skipped),
    ...(hasWinner
      ? [
          '',
          applied
            ? `Later trainings of ${symbol} use these parameters.`
            : 'Pass --apply to save these parameters.',
        ]
      : []),
  );
}

export async function tune(symbol: string, command: Command): Promise<void> {
  const request = parseOptions(tuneRequestSchema, { ...command.opts(), ...sourceOptionsOf(command), symbol });
  const tuning = await runWithProgress(command, 'Tuning', (runner, watching) =>
    startTuning(runner, request, watching),
  );
  if (sessionOf(command).json) printJson(tuning);
  else printTuning(tuning);
}
