import type { Command } from 'commander';
import { numeric, sessionOf } from '../session.ts';

const THREADS = ['--threads <n>', 'threads to compute on (default: one for each core)', numeric] as const;

export function registerQueue(program: Command): void {
  const runs = program.command('runs').description('list, show and cancel trainings and other long runs');
  runs
    .command('list')
    .description('list the latest runs')
    .option('--kind <kind>', 'train, backtest, tune or study')
    .option('--limit <n>', 'how many', numeric, 20)
    .action(async (options: object, command: Command) =>
      (await import('./runs.ts')).list(sessionOf(command), options),
    );
  runs
    .command('show <id>')
    .description('print the record and the result of a run')
    .action(async (id: string, _, command: Command) =>
      (await import('./runs.ts')).show(sessionOf(command), id),
    );
  runs
    .command('cancel [id]')
    .description('stop a run in any process (default: the training in progress)')
    .action(async (id: string | undefined, _, command: Command) =>
      (await import('./runs.ts')).cancel(sessionOf(command), id),
    );

  program
    .command('scheduler')
    .description('retrain on a timetable and when a model degrades')
    .option(...THREADS)
    .action(async (options: { threads?: number }, command: Command) =>
      (await import('./scheduler.ts')).schedule(sessionOf(command), options),
    );

  program
    .command('worker')
    .description('take tasks from the queue at RANGECAST_REDIS_URL')
    .option(...THREADS)
    .action(async (options: { threads?: number }, command: Command) =>
      (await import('./worker.ts')).work(sessionOf(command), options),
    );
}
