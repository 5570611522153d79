import type { Command } from 'commander';

export function registerForecast(program: Command): void {
  void program;
}
