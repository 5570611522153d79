import type { Command } from 'commander';

export function registerModels(program: Command): void {
  void program;
}
