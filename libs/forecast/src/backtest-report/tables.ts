import type { Backtest, BacktestSummary } from '../backtest/backtest.ts';
import { type Estimates, STATISTICS } from '../backtest/summarise.ts';
import { SIDES } from '../sides.ts';

type Columns = Record<string, Float64Array | Float32Array | string[]>;

/** A row for each candle, horizon and side, oldest first. */
export function forecastColumns({ time, forecasts }: Backtest): Columns {
  // Counting each candle's rows first gives every forecast its place without a sort.
  const places = new Int32Array(time.length + 1);
  for (const { stretches } of Object.values(forecasts))
    for (const { scored } of stretches) for (const row of scored) places[row + 1] += SIDES.length;
  for (let row = 0; row < time.length; row++) places[row + 1] += places[row];

  const count = places[time.length];
  const columns = {
    time: new Float64Array(count),
    horizon: new Array<string>(count),
    side: new Array<string>(count),
    actual: new Float64Array(count),
    forecast: new Float32Array(count),
    lower: new Float32Array(count),
    upper: new Float32Array(count),
  };
  for (const [horizon, { actual, stretches }] of Object.entries(forecasts))
    for (const { scored, tracks } of stretches)
      for (const side of SIDES) {
        const { forecast, lower, upper } = tracks[side];
        scored.forEach((row, at) => {
          const place = places[row]++;
          columns.time[place] = time[row];
          columns.horizon[place] = horizon;
          columns.side[place] = side;
          columns.actual[place] = actual[side][row];
          columns.forecast[place] = forecast[at];
          columns.lower[place] = lower[at];
          columns.upper[place] = upper[at];
        });
      }
  return columns;
}

/** A row for each horizon and side over the whole period, and for each horizon and month. */
export function summaryColumns({ horizons }: BacktestSummary): Columns {
  const rows = Object.entries(horizons).flatMap(([horizon, summary]) => {
    const row = (side: string, month: string, estimates: Estimates) => ({ horizon, side, month, estimates });
    return [
      ...(['both', ...SIDES] as const).map((side) => row(side, 'all', summary[side])),
      ...Object.entries(summary.months).map(([month, estimates]) => row('both', month, estimates)),
    ];
  });
  const numbers = (pick: (estimates: Estimates) => number | null | undefined): Float64Array =>
    Float64Array.from(rows, ({ estimates }) => pick(estimates) ?? NaN);
  const columns: Columns = {
    horizon: rows.map(({ horizon }) => horizon),
    side: rows.map(({ side }) => side),
    month: rows.map(({ month }) => month),
    forecasts: numbers(({ forecasts }) => forecasts),
    rejection_rate: numbers(({ rejection_rate }) => rejection_rate),
  };
  for (const name of STATISTICS) {
    columns[name] = numbers((estimates) => estimates[name].value);
    columns[`${name}_ci_low`] = numbers((estimates) => estimates[name].ci?.[0]);
    columns[`${name}_ci_high`] = numbers((estimates) => estimates[name].ci?.[1]);
  }
  return columns;
}
