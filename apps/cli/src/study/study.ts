import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseOptions, RangecastError } from '@rangecast/errors';
import { replaceFile } from '@rangecast/registry/files';
import type { StudyResult } from '@rangecast/study';
import { PROTOCOLS, studyRequestSchema } from '@rangecast/study/request';
import {
  describeParams,
  directionText,
  findings,
  pipsText,
  score,
  skippedLines,
} from '@rangecast/study/wording';
import type { Command } from 'commander';
import { runWithProgress } from '../forecast/run.ts';
import { sessionOf } from '../session.ts';
import { printJson, printLines, tableLines } from '../terminal.ts';
import { requestOf } from './request.ts';

function parseParams(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new RangecastError(
      'invalid_input',
      `--params is not JSON. Quote it for your shell, as in --params '{"C":10,"gamma":10}'.`,
    );
  }
}

/** A study can take many minutes, so a place that cannot take its output is found out first. */
function prepareOutputs(out: string | undefined, exportRows: string | undefined): void {
  if (out !== undefined) {
    if (!/\.(html?|json)$/i.test(out) || statSync(out, { throwIfNoEntry: false })?.isDirectory())
      throw new RangecastError(
        'invalid_input',
        `Invalid out ${JSON.stringify(out)}: expected a file that ends in .html or .json.`,
      );
    mkdirSync(dirname(out), { recursive: true });
  }
  if (exportRows !== undefined) mkdirSync(exportRows, { recursive: true });
}

function printStudy(study: StudyResult): void {
  const { data, results, saved, warnings } = study;
  const rows = results.map((result) => [
    `${result.bar_s} s`,
    `${result.ahead_s} s`,
    result.protocol,
    result.model + (result.is_winner && result.folds > 0 ? ' *' : ''),
    ...[result.accuracy, result.balanced_accuracy, result.baselines.activity.balanced_accuracy].map(score),
    directionText(result),
    pipsText(result),
    describeParams(result),
  ]);
  const header = [
    'bar',
    'ahead',
    'protocol',
    'model',
    'accuracy',
    'balanced',
    'activity',
    'direction',
    'pips',
    'parameters',
  ];
  const isCapped = results.some(({ rows }) => rows.cap !== null);
  printLines(
    `${data.source.label}: ${data.ticks.toLocaleString('en-US')} ticks, ${data.from.slice(0, 10)} to ${data.to.slice(0, 10)}`,
    '',
    ...tableLines([header, ...rows]),
    '',
    ...(results.some(({ folds }) => folds > 0) ? ['* has the best validation score of its setting.'] : []),
    ...findings(study),
    ...(isCapped ? [`SVMs trained on at most ${study.options.svm_rows} rows; --svm-rows raises that.`] : []),
    ...skippedLines(study),
    ...warnings,
    ...saved.map(
      ({ model, slot, model_version, live }) =>
        `Saved ${model} as ${study.symbol} ${slot} ${model_version}${live ? '' : '; a pinned version stays live'}.`,
    ),
  );
}

export async function study(symbol: string | undefined, command: Command): Promise<void> {
  const { out, exportRows, params, protocol } = command.opts<{
    out?: string;
    exportRows?: string;
    params?: string;
    protocol?: string[];
  }>();
  const request = parseOptions(studyRequestSchema, {
    ...requestOf(command, studyRequestSchema),
    symbol,
    params: params === undefined ? undefined : parseParams(params),
    protocol: protocol?.flatMap((name) => (name === 'both' ? PROTOCOLS : name)),
  });
  prepareOutputs(out, exportRows);
  const result = await runWithProgress(command, 'Studying', async (runner, watching) =>
    (await import('@rangecast/runs/study')).startStudy(runner, request, { ...watching, exportRows }),
  );
  if (sessionOf(command).json) printJson(result);
  else printStudy(result);
  if (out === undefined) return;
  const { studyReport } = await import('@rangecast/study/report');
  await replaceFile(out, /\.json$/i.test(out) ? JSON.stringify(result) : studyReport(result));
}
