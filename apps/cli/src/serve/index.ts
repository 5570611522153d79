import type { Command } from 'commander';
import { numeric, sessionOf } from '../session.ts';

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('run the API, the dashboard and the scheduler')
    .option('--port <n>', 'port to listen on, or 0 for any free one (default: 8000)', numeric)
    .option('--host <address>', 'address to listen on (default: 127.0.0.1)')
    .option('--demo', 'first train DEMO, the simulated market, if it has no live model')
    .option('--threads <n>', 'threads to compute on (default: one for each core)', numeric)
    .action(async (options: object, command: Command) =>
      (await import('./serve.ts')).serve(sessionOf(command), options),
    );
}
