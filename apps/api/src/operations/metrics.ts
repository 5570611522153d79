import { schedulerStatus } from '@rangecast/runs/schedule';
import { trainingStatus } from '@rangecast/runs/records';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';

type Sample = [labels: Record<string, string>, value: number];

export interface Metrics {
  registry: Registry;
  observe(labels: { method: string; route: string; status: number }, seconds: number): void;
}

const epochSeconds = (time?: string): Sample[] => (time ? [[{}, Date.parse(time) / 1000]] : []);

/** Training and scheduling are read from disk at each scrape, so they count whichever process did them. */
export function createMetrics(home: string): Metrics {
  const registry = new Registry();
  const registers = [registry];

  function gauge(name: string, help: string, labelNames: string[], read: () => Sample[]): void {
    new Gauge({
      name,
      help,
      labelNames,
      registers,
      collect() {
        this.reset();
        for (const [labels, value] of read()) this.set(labels, value);
      },
    });
  }

  const errorLabels = ['symbol', 'horizon', 'side'];
  const liveErrors = (prefix: '' | 'atr_'): Sample[] =>
    schedulerStatus(home).live_errors.flatMap((error) =>
      (['high', 'low'] as const).map((side): Sample => [
        { symbol: error.symbol, horizon: error.horizon, side },
        error[`${prefix}${side}_mae`],
      ]),
    );

  gauge('process_resident_memory_bytes', 'Resident memory', [], () => [[{}, process.memoryUsage.rss()]]);
  gauge('rangecast_training_in_progress', '1 while a training runs', [], () => [
    [{}, Number(trainingStatus(home).training_in_progress)],
  ]);
  gauge('rangecast_last_training_timestamp_seconds', 'When a training last saved models', [], () =>
    epochSeconds(trainingStatus(home).last_training?.timestamp),
  );
  gauge('rangecast_last_training_failure_timestamp_seconds', 'When a training last failed', [], () =>
    epochSeconds(trainingStatus(home).last_failure?.timestamp),
  );
  gauge('rangecast_scheduler_running', '1 while a scheduler runs', [], () => [
    [{}, Number(schedulerStatus(home).running)],
  ]);
  gauge('rangecast_next_retraining_timestamp_seconds', 'The next scheduled run', [], () =>
    epochSeconds(schedulerStatus(home).next_run_at),
  );
  gauge('rangecast_live_mae', "A live model's MAE since it was trained", errorLabels, () => liveErrors(''));
  gauge('rangecast_live_baseline_mae', "The ATR baseline's MAE on the same outcomes", errorLabels, () =>
    liveErrors('atr_'),
  );
  gauge('rangecast_model_degraded', '1 for a live model that counts as degraded', ['symbol', 'horizon'], () =>
    schedulerStatus(home).live_errors.map(({ symbol, horizon, degraded }) => [
      { symbol, horizon },
      degraded ? 1 : 0,
    ]),
  );
  new Counter({
    name: 'rangecast_retrainings_total',
    help: "The scheduler's retrainings, by what caused them and how they ended",
    labelNames: ['trigger', 'status'],
    registers,
    collect() {
      this.reset();
      for (const [trigger, counts] of Object.entries(schedulerStatus(home).totals))
        for (const [status, count] of Object.entries(counts)) this.inc({ trigger, status }, count);
    },
  });

  const requests = new Histogram({
    name: 'rangecast_http_request_duration_seconds',
    help: 'Time until a reply began',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.005, 0.01, 0.05, 0.25, 1, 5],
    registers,
  });
  return { registry, observe: (labels, seconds) => requests.observe(labels, seconds) };
}
