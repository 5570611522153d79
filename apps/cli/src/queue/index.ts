import type { Command } from 'commander';

export function registerQueue(program: Command): void {
  void program;
}
