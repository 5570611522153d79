import type { Command } from 'commander';

/** The command's options that `schema` knows, under their snake_case names. */
export function requestOf(command: Command, schema: { shape: object }): Record<string, unknown> {
  const given = command.options.map(
    (option) =>
      [
        option.name().replaceAll('-', '_'),
        command.getOptionValue(option.attributeName()) as unknown,
      ] as const,
  );
  return Object.fromEntries(given.filter(([name, value]) => name in schema.shape && value !== undefined));
}
