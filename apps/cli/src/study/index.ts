import type { Command } from 'commander';

export function registerStudy(program: Command): void {
  void program;
}
