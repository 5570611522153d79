import {
  type Backtest,
  backtest,
  type BacktestRequest,
  tune,
  type TuneRequest,
  type Tuning,
} from '@rangecast/forecast';
import type { StartedRun } from '../run.ts';
import type { Runner, StartOptions } from '../runner.ts';

type Options = Omit<StartOptions<never>, 'stored'>;

/** The run's record keeps the summary, not the forecasts. */
export function startBacktest(
  runner: Runner,
  request: BacktestRequest,
  options: Options = {},
): Promise<StartedRun<Backtest>> {
  return runner.start(
    'backtest',
    request,
    (run) => backtest(request, run, { signal: run.signal, onProgress: run.progress }),
    {
      ...options,
      stored: ({ summary }) => summary,
    },
  );
}

export function startTuning(
  runner: Runner,
  request: TuneRequest,
  options: Options = {},
): Promise<StartedRun<Tuning>> {
  return runner.start(
    'tune',
    request,
    (run) => tune(request, run, { signal: run.signal, onProgress: run.progress }),
    options,
  );
}
