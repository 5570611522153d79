import type { Command } from 'commander';
import { withSourceOptions } from './source-options.ts';

const commands = (): Promise<typeof import('./commands.ts')> => import('./commands.ts');

export function registerData(program: Command): void {
  const data = program.command('data').description('download, import, check and convert market data');

  data
    .command('download')
    .description(
      "fill the store with Binance's candles or Dukascopy's ticks; run it again to resume or top up",
    )
    .argument('<symbols...>', 'such as BTCUSDT, or EURUSD with --ticks')
    .option('--from <time>', 'UTC date or time to start at (default: a year ago, or a week for ticks)')
    .option('--to <time>', 'UTC date or time to end at (default: now)')
    .option('--interval <length>', 'candle length (default: 5m)')
    .option('--ticks', 'bid and ask ticks from Dukascopy')
    .action(async (symbols: string[], _, command: Command) => (await commands()).download(symbols, command));

  withSourceOptions(data.command('import'))
    .description('add files of candles or ticks to the store')
    .argument('<symbol>', 'the name to store them under')
    .option('--market <name>', 'where the data is from; binance-spot lets Binance top it up (default: file)')
    .option('--replace', 'overwrite stored rows that have other values')
    .action(async (symbol: string, _, command: Command) => (await commands()).importFiles(symbol, command));

  withSourceOptions(data.command('check'))
    .description('report gaps, duplicates, impossible rows and spikes in files or a stored symbol')
    .argument('[symbol]', 'a stored symbol, in place of --file')
    .option('--ticks', "the symbol's ticks, not its candles")
    .action(async (symbol: string | undefined, _, command: Command) =>
      (await commands()).check(symbol, command),
    );

  withSourceOptions(data.command('convert'))
    .description('write files or a symbol as one clean table')
    .argument('[symbol]', 'a symbol, in place of --file')
    .requiredOption('--out <path>', 'a .csv or .arrow file')
    .option('--ticks', "the symbol's ticks, not its candles")
    .action(async (symbol: string | undefined, _, command: Command) =>
      (await commands()).convert(symbol, command),
    );

  data
    .command('list')
    .description('show what the store holds')
    .action(async (_, command: Command) => (await commands()).list(command));
}
