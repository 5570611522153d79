import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseOptions } from '@rangecast/errors';
import type { BacktestSummary, Estimates } from '@rangecast/forecast';
import { backtestHtml, forecastColumns, summaryColumns } from '@rangecast/forecast/backtest-report';
import { backtestRequestSchema } from '@rangecast/forecast/options';
import { describeBacktest, describeEstimate, percent } from '@rangecast/forecast/wording';
import { tableFormatOf, writeTable } from '@rangecast/market-data';
import { replaceFile } from '@rangecast/registry/files';
import { startBacktest } from '@rangecast/runs/evaluation';
import type { Command } from 'commander';
import { sourceOptionsOf } from '../data/source-options.ts';
import { sessionOf } from '../session.ts';
import { printJson, printLines, tableLines } from '../terminal.ts';
import { runWithProgress, skippedLines } from './run.ts';

function printBacktest(summary: BacktestSummary): void {
  const horizons = Object.entries(summary.horizons);
  const byHorizon = (header: string[], cells: (scores: Estimates) => string[]): string[] =>
    tableLines([['horizon', ...header], ...horizons.map(([name, { both }]) => [name, ...cells(both)])]);
  const months = [...new Set(horizons.flatMap(([, one]) => Object.keys(one.months)))].sort();
  const monthRows = months.map((month) => [
    month,
    ...horizons.map(([, one]) => (one.months[month] ? describeEstimate(one.months[month].skill_atr) : '-')),
  ]);
  printLines(
    `${summary.symbol}: ${describeBacktest(summary)}`,
    'Brackets are 95% confidence intervals.',
    '',
    ...byHorizon(['MAE', 'RMSE', 'R²', 'pinball', 'trainings', 'rejected'], (scores) => [
      describeEstimate(scores.mae, 3),
      describeEstimate(scores.rmse, 3),
      scores.r2.value?.toFixed(2) ?? '-',
      percent(scores.pinball.value, 3),
      String(scores.trainings),
      percent(scores.rejection_rate),
    ]),
    '',
    ...byHorizon(
      [
        'skill over ATR',
        'skill over median',
        `coverage of ${percent(summary.interval_level, 0)}`,
        'when volatile',
      ],
      (scores) => [
        ...[scores.skill_atr, scores.skill_median, scores.coverage].map((estimate) =>
          describeEstimate(estimate),
        ),
        percent(scores.volatile_coverage.value),
      ],
    ),
    '',
    'Skill over ATR by month',
    ...tableLines([['month', ...horizons.map(([name]) => name)], ...monthRows]),
    ...skippedLines(summary.skipped),
    ...summary.notes,
  );
}

export async function backtest(symbol: string, command: Command): Promise<void> {
  const { out, summary, report } = command.opts<{ out?: string; summary?: string; report?: string }>();
  const request = parseOptions(backtestRequestSchema, {
    ...command.opts(),
    ...sourceOptionsOf(command),
    symbol,
  });
  for (const path of [out, summary]) if (path) tableFormatOf(path);
  if (report) mkdirSync(dirname(report), { recursive: true });
  const result = await runWithProgress(command, 'Backtesting', (runner, watching) =>
    startBacktest(runner, request, watching),
  );
  if (out) await writeTable(out, forecastColumns(result));
  if (summary) await writeTable(summary, summaryColumns(result.summary));
  if (report) await replaceFile(report, backtestHtml(result.summary));
  if (sessionOf(command).json) printJson(result.summary);
  else printBacktest(result.summary);
}
