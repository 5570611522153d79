import { parseOptions, RangecastError } from '@rangecast/errors';
import type { RangeMetadata, SymbolTraining } from '@rangecast/forecast';
import { percent } from '@rangecast/forecast/wording';
import type { Command } from 'commander';
import { sourceOptionsOf } from '../data/source-options.ts';
import { EXIT_REJECTED, reportFailure } from '../failure.ts';
import { sessionOf } from '../session.ts';
import { printJson, printLines, tableLines } from '../terminal.ts';
import { runWithProgress, skippedLines } from './run.ts';

const OUTCOMES = { live: 'live', rejected: 'REJECTED', staged: 'staged', pinned: 'held by a pin' };
const JUDGEMENTS = { better: 'better', worse: 'worse', unclear: 'unclear', too_few: 'too few' };
const LISTED_GAPS = 5;

function dataLines({ data }: RangeMetadata): string[] {
  const { gaps, gap_count, dropped_rows } = data;
  const lines = gaps
    .slice(-LISTED_GAPS)
    .map(({ from, to, missing_candles }) => `Gap of ${missing_candles} candles from ${from} to ${to}.`);
  if (gap_count > lines.length)
    lines.push(`${gap_count - lines.length} earlier gaps are listed by \`rangecast data check\`.`);
  if (dropped_rows.target_spans_gap > 0)
    lines.push(`Dropped up to ${dropped_rows.target_spans_gap} rows whose target would span a gap.`);
  if (dropped_rows.not_finite > 0)
    lines.push(`Dropped ${dropped_rows.not_finite} rows with a feature that is NaN or infinite.`);
  return lines;
}

function printTraining({ symbol, horizons, outcomes, skipped, timings_ms }: SymbolTraining): void {
  const models = Object.values(horizons);
  const longest = models[models.length - 1];
  const scores = models.flatMap(({ horizon, horizon_length, metrics, baselines, uncertainty }) =>
    (['high', 'low'] as const).map((side) => [
      side === 'high' ? `${horizon} ${horizon_length}` : '',
      side,
      percent(metrics[`${side}_mae`], 3),
      percent(metrics[`${side}_rmse`], 3),
      metrics[`${side}_r2`]?.toFixed(2) ?? '-',
      percent(baselines.median[`${side}_skill`]),
      percent(baselines.atr[`${side}_skill`]),
      percent(uncertainty.coverage[side], 0),
    ]),
  );
  const versions = models.map(
    ({ horizon, model_version, train_samples, validation_samples, test_samples, evidence }) => [
      horizon,
      model_version,
      OUTCOMES[outcomes[horizon]],
      `${train_samples}/${validation_samples}/${test_samples}`,
      String(evidence.independent_windows),
      JUDGEMENTS[evidence.judgement],
    ],
  );
  const isUnjudged = models.some(({ evidence }) => evidence.judgement === 'too_few');
  printLines(
    `${symbol}: ${longest.recipe} recipe on ${longest.source.label} until ${longest.time_range.to}, in ${(timings_ms.total / 1000).toFixed(2)} s`,
    '',
    ...tableLines([
      ['horizon', 'side', 'MAE', 'RMSE', 'R²', 'skill/median', 'skill/ATR', 'coverage'],
      ...scores,
    ]),
    '',
    ...tableLines([
      ['horizon', 'version', 'state', 'train/val/test', 'test windows', 'against baselines'],
      ...versions,
    ]),
    '',
    ...(isUnjudged
      ? [
          'Where the test windows are too few, the scores cannot show skill. Use more --samples or `rangecast backtest`.',
        ]
      : []),
    ...models.flatMap(({ horizon, rejection }) =>
      rejection ? `Rejected ${horizon}: ${rejection}. Any live model stays.` : [],
    ),
    ...skippedLines(skipped),
    ...dataLines(longest),
    ...new Set(models.flatMap(({ notes }) => notes)),
  );
}

export async function train(symbols: string[], command: Command): Promise<void> {
  const { json } = sessionOf(command);
  const results = await runWithProgress(command, 'Training', async (runner, watching) => {
    const { trainRequestSchema } = await import('@rangecast/forecast/options');
    const options = { ...command.opts(), ...sourceOptionsOf(command), symbols, keep_going: true };
    return runner.startTraining(parseOptions(trainRequestSchema, options), watching);
  });
  for (const result of results) {
    if ('error' in result) {
      const { code, message } = result.error;
      reportFailure(new RangecastError(code, `${result.symbol}: ${message}`), json, {
        symbol: result.symbol,
      });
      continue;
    }
    if (json) printJson(result);
    else printTraining(result);
    if (Object.values(result.outcomes).includes('rejected')) process.exitCode ??= EXIT_REJECTED;
  }
}
