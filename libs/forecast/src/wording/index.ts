import type { Estimate } from '@rangecast/evaluation';
import type { BacktestSummary } from '../backtest/backtest.ts';

export function percent(value: number | null, digits = 1): string {
  return value === null ? '-' : `${(100 * value).toFixed(digits)}%`;
}

/** `3.1% (2.0 to 4.2)` */
export function describeEstimate({ value, ci }: Estimate, digits = 1): string {
  return (
    percent(value, digits) + (ci ? ` (${ci.map((end) => (100 * end).toFixed(digits)).join(' to ')})` : '')
  );
}

export function describeBacktest({
  recipe,
  samples,
  step,
  interval,
  from,
  to,
  source,
}: BacktestSummary): string {
  const period = `${from.slice(0, 10)} to ${to.slice(0, 10)}`;
  return `The ${recipe} recipe on ${source.label}, ${period}, retrained every ${step} candles of ${interval} on ${samples} samples.`;
}
