import { setTimeout as sleep } from 'node:timers/promises';
import type { Executor } from '@rangecast/compute';
import { asRangecastError, RangecastError } from '@rangecast/errors';
import type { ForecastContext, SymbolResult, TrainRequest } from '@rangecast/forecast';
import type { Endpoints } from '@rangecast/market-data';
import { type Config, loadConfig } from './config/load.ts';
import { withExecutor } from './executors.ts';
import type { RunKind } from './records/record.ts';
import { beginRun, type RunControl, type RunPlan, type StartedRun } from './run.ts';

export interface RunnerOptions {
  home: string;
  endpoints?: Endpoints;
  /** Sends every task that is not `local` to `rangecast worker` processes. */
  redisUrl?: string;
  threads?: number;
  /** Lowers the threads' priority, so that a server in the same process answers first. */
  background?: boolean;
  /** Epoch milliseconds. */
  now?: () => number;
}

export interface RunnerContext extends ForecastContext {
  config: Config;
}

/** What a run's work is given. It serves as a `ForecastContext`. */
export type RunContext = RunnerContext & RunControl;

interface RunOptions {
  /** Who or what asked, for the record: `cli`, `api`, `schedule` and so on. */
  trigger?: string;
  signal?: AbortSignal;
  onProgress?: (fraction: number, detail?: string) => void;
}

export interface StartOptions<Result> extends RunOptions {
  /** Picks the JSON to keep for `readRunResult`. By default the whole result is kept. */
  stored?: (result: Result) => unknown;
}

export interface TrainingOptions extends RunOptions {
  /** For the registry's log. The default is the trigger. */
  reason?: string;
  onSymbol?: (result: SymbolResult) => void;
}

/** The one way to start long work. It owns the thread pool. */
export class Runner {
  /** For short work outside a run. Its executor is always this machine's pool, and its config the first read. */
  readonly context: RunnerContext;
  private readonly redisUrl: string | undefined;
  private readonly active = new Map<AbortController, Promise<unknown>>();
  private isClosing = false;

  constructor(executor: Executor, { home, endpoints, redisUrl, now = Date.now }: RunnerOptions) {
    this.context = { home, endpoints, now, executor, config: loadConfig(home) };
    this.redisUrl = redisUrl;
  }

  /**
   * Records a run and does `work` in the background. It takes no lock.
   *
   * @example
   * const { done } = await runner.start('backtest', request, (run) =>
   *   backtest(request, run, { signal: run.signal, onProgress: run.progress }));
   */
  start<Result>(
    kind: Exclude<RunKind, 'train'>,
    request: unknown,
    work: (context: RunContext) => Promise<Result>,
    { stored = (result) => result, ...options }: StartOptions<Result> = {},
  ): Promise<StartedRun<Result>> {
    return this.launch(options, (context, plan) =>
      beginRun<Result>({
        ...plan,
        kind,
        request,
        timeoutMinutes: context.config.runs.analysis_timeout_minutes,
        stored,
        work: (control) =>
          withExecutor(
            { pool: context.executor, redisUrl: this.redisUrl, signal: control.signal },
            (executor) => work({ ...context, ...control, executor }),
          ),
      }),
    );
  }

  /**
   * Takes the training lock or throws `already_training`, checks that the data exists, and goes on in the
   * background. `request` has passed `trainRequestSchema`. A symbol that fails is a result, not a rejection.
   */
  startTraining(request: TrainRequest, options: TrainingOptions = {}): Promise<StartedRun<SymbolResult[]>> {
    return this.launch(options, async (context, plan) => {
      const { beginTraining } = await import('./training.ts');
      return beginTraining(request, context, plan, { ...options, redisUrl: this.redisUrl });
    });
  }

  /** Refuses new runs, gives those in hand `drainMs` to end, cancels the rest and stops the threads. */
  async close({ drainMs = 0 }: { drainMs?: number } = {}): Promise<void> {
    this.isClosing = true;
    const ended = Promise.allSettled(this.active.values());
    if (drainMs > 0) await Promise.race([ended, sleep(drainMs, undefined, { ref: false })]);
    for (const stop of this.active.keys()) stop.abort();
    await ended;
    await this.context.executor.close();
  }

  private async launch<Result>(
    { trigger = 'manual', signal, onProgress }: RunOptions,
    begin: (context: RunnerContext, plan: SharedPlan) => Promise<StartedRun<Result>>,
  ): Promise<StartedRun<Result>> {
    if (this.isClosing)
      throw new RangecastError('cancelled', 'rangecast is shutting down, and starts no new runs.');
    const { home, now } = this.context;
    // Each run reads the config afresh, so that a change needs no restart.
    const config = loadConfig(home);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();

    const plan = { home, now, trigger, onProgress, signal: stop.signal, keep: config.runs.keep };
    const started = begin({ ...this.context, config }, plan);
    const forget = (): void => {
      this.active.delete(stop);
      signal?.removeEventListener('abort', abort);
    };
    this.active.set(stop, started.then(({ done }) => done).then(forget, forget));
    return started.catch((error) => Promise.reject(asRangecastError(error)));
  }
}

export type SharedPlan = Pick<
  RunPlan<unknown>,
  'home' | 'now' | 'trigger' | 'onProgress' | 'signal' | 'keep'
>;
