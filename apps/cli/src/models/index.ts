import type { Command } from 'commander';
import { type Session, sessionOf } from '../session.ts';

/** What the subcommands are given. */
export interface ModelArguments {
  symbol?: string;
  version?: string;
  horizon: string;
  force?: boolean;
  reason?: string;
  format?: string;
  out?: string;
}

type Action = (session: Session, given: ModelArguments) => void | Promise<void>;

export function registerModels(program: Command): void {
  const models = program
    .command('models')
    .description('list, check, promote, roll back and export saved models');
  const subcommand = (usage: string, description: string, load: () => Promise<Action>): Command => {
    const command = models.command(usage).description(description);
    return command
      .option('--horizon <name>', "a horizon's or a classifier's name, or all", 'all')
      .action(async () => {
        const [symbol, version] = command.args;
        await (
          await load()
        )(sessionOf(command), { ...command.opts<ModelArguments>(), symbol, version });
      });
  };
  const reason = ['--reason <text>', 'why, for the log'] as const;

  subcommand('list [symbol]', 'list the saved versions', async () => (await import('./read.ts')).list);
  subcommand(
    'show <symbol> [version]',
    'print the metadata of a version (default: the live one)',
    async () => (await import('./read.ts')).show,
  );
  subcommand(
    'promote <symbol> [version]',
    'make a version live (default: the newest)',
    async () => (await import('./change.ts')).promoteModels,
  )
    .option('--force', 'allow a rejected version')
    .option(...reason);
  subcommand(
    'rollback <symbol> [version]',
    'return to a version (default: the one before) and pin it',
    async () => (await import('./change.ts')).rollBackModels,
  ).option(...reason);
  subcommand(
    'unpin <symbol>',
    'let new trainings go live again',
    async () => (await import('./change.ts')).unpinModels,
  ).option(...reason);
  subcommand(
    'verify [symbol]',
    'check every file, and that ONNX and JSON models agree',
    async () => (await import('./verify.ts')).verify,
  );
  subcommand(
    'export <symbol> [version]',
    'copy checked model files (default: the live version)',
    async () => (await import('./export.ts')).exportModels,
  )
    .option('--format <format>', 'json, onnx or all', 'all')
    .option('--out <dir>', 'files go in <dir>/<symbol>/<horizon>', 'export');
  subcommand('log <symbol>', 'show what was live when, and why', async () => (await import('./read.ts')).log);
}
