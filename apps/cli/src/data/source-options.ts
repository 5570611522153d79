import type { SourceOptions } from '@rangecast/market-data/options';
import type { Command } from 'commander';

const FLAGS: Record<Exclude<keyof SourceOptions, 'file'>, [flag: string, help: string]> = {
  from: ['--from <time>', 'use data from this UTC date or time on'],
  to: ['--to <time>', 'use data that had ended by this UTC date or time'],
  interval: ['--interval <length>', 'candle length, such as 1h; finer candles are resampled to it'],
  timezone: ['--timezone <zone>', 'zone of times without an offset, such as Europe/Athens (default: UTC)'],
  date_order: ['--date-order <dmy|mdy>', 'whether 01/02/2025 has the day or the month first'],
  decimal: ['--decimal <point|comma>', 'the decimal mark, where 1,234 could be read both ways'],
  duplicates: ['--duplicates <first|last>', 'which to keep of two different candles with one time'],
  price_scale: ['--price-scale <n>', 'divisor of the prices in .bi5 files, such as 100000'],
  skip_invalid: ['--skip-invalid', 'leave out unreadable and impossible rows'],
};

/** Adds the options that say where data comes from and how to read it. */
export function withSourceOptions(command: Command): Command {
  command.option(
    '--file <path>',
    'read this file or folder; repeat it for several',
    (path, earlier: string[] = []) => [...earlier, path],
  );
  for (const [flag, help] of Object.values(FLAGS)) command.option(flag, help);
  return command;
}

/** The options that were given, under their snake_case names, for `sourceOptionsSchema` to judge. */
export function sourceOptionsOf(command: Command): SourceOptions {
  const given = Object.entries(command.opts()).map(([name, value]): [string, unknown] => [
    name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    value,
  ]);
  return Object.fromEntries(given.filter(([name]) => name === 'file' || name in FLAGS));
}
