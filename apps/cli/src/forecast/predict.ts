import { parseOptions } from '@rangecast/errors';
import { predictRequestSchema } from '@rangecast/forecast/options';
import { type Explanation, type Forecast, predictSymbol } from '@rangecast/forecast/predict';
import { percent } from '@rangecast/forecast/wording';
import type { Command } from 'commander';
import { sourceOptionsOf } from '../data/source-options.ts';
import { sessionOf } from '../session.ts';
import { printJson, printLines, tableLines } from '../terminal.ts';
import { surroundingsOf } from './surroundings.ts';

const LISTED_CONTRIBUTIONS = 5;

function explanationLine(label: string, { bias, contributions }: Explanation): string {
  const largest = Object.entries(contributions)
    .filter(([, share]) => share !== 0)
    .slice(0, LISTED_CONTRIBUTIONS)
    .map(([name, share]) => `${name} ${share > 0 ? '+' : ''}${percent(share, 3)}`);
  return `${label}: ${[`usual ${percent(bias, 3)}`, ...largest].join(', ')}`;
}

function printForecast({
  symbol,
  as_of,
  close,
  simulated,
  level,
  predictions,
  unavailable,
  notes,
}: Forecast): void {
  const decimals = Math.min(20, Math.max(0, 5 - Math.floor(Math.log10(close))));
  const price = (value: number): string => value.toFixed(decimals);
  const entries = Object.entries(predictions);
  const band = percent(entries[0][1].interval_level, 0);
  const rows = entries.map(([horizon, one]) => [
    `${horizon} ${one.horizon_length}`,
    price(one.high),
    one.high_interval.map(price).join(' to '),
    price(one.low),
    one.low_interval.map(price).join(' to '),
    ...(one.touch_probability === undefined ? [] : [percent(one.touch_probability, 0)]),
    `${one.recipe} ${one.model_version}`,
  ]);
  const header = [
    'horizon',
    'high',
    `${band} interval`,
    'low',
    `${band} interval`,
    ...(level ? [`touches ${level}`] : []),
    'model',
  ];
  const explanations = entries.flatMap(([horizon, { explanation }]) =>
    explanation
      ? [
          explanationLine(`${horizon} rise`, explanation.high),
          explanationLine(`${horizon} fall`, explanation.low),
        ]
      : [],
  );
  const hasExpired = entries.every(([, { valid_until }]) => Date.parse(valid_until) < Date.now());
  const remarks = [
    ...explanations,
    ...Object.entries(unavailable).map(([horizon, reason]) => `No ${horizon} forecast. ${reason}`),
    ...notes,
    ...(hasExpired ? ['This forecast is for a time that has passed.'] : []),
  ];
  printLines(
    `${symbol}${simulated ? ' (simulated)' : ''} closed at ${price(close)} as of ${as_of}`,
    '',
    ...tableLines([header, ...rows]),
    ...(remarks.length > 0 ? ['', ...remarks] : []),
  );
}

export async function predict(symbol: string, command: Command): Promise<void> {
  const { modelVersion, ...options } = command.opts<{ modelVersion?: string }>();
  const request = parseOptions(predictRequestSchema, {
    ...options,
    ...sourceOptionsOf(command),
    symbol,
    model_version: modelVersion,
  });
  const forecast = await predictSymbol(request, surroundingsOf(command));
  if (sessionOf(command).json) printJson(forecast);
  else printForecast(forecast);
}
