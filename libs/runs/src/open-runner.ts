import { openPool } from './executors.ts';
import type { Runner, RunnerOptions } from './runner.ts';

/** Starts the threads at once, then loads the rest and reads the config. The caller must `close` it. */
export async function openRunner(options: RunnerOptions): Promise<Runner> {
  const pool = openPool({ threads: options.threads, background: options.background });
  try {
    const { Runner } = await import('./runner.ts');
    return new Runner(pool, options);
  } catch (error) {
    await pool.close();
    throw error;
  }
}
