import type { Command } from 'commander';
import { withSourceOptions } from '../data/source-options.ts';
import { numeric } from '../session.ts';

function withFitOptions(command: Command, defaultSamples: string): Command {
  return withSourceOptions(command)
    .option('--samples <n>', `usable rows to fit on (default: ${defaultSamples})`, numeric)
    .option('--horizon <name>', 'scalping, intraday, swing, position or all (default: all)')
    .option('--recipe <name>', 'anchored or standard (default: anchored)')
    .option('--threads <n>', 'worker threads (default: one a core)', numeric);
}

export function registerForecast(program: Command): void {
  withFitOptions(program.command('train'), '500; all takes the whole history')
    .description('train, score and save range models; DEMO is a simulated market')
    .argument('<symbols...>')
    .option('--no-promote', 'stage the models as candidates')
    .action(async (symbols: string[], _, command: Command) =>
      (await import('./train.ts')).train(symbols, command),
    );

  withSourceOptions(program.command('predict'))
    .description('forecast the coming high and low')
    .argument('<symbol>')
    .option('--level <price>', 'add the probability that the price touches this level', numeric)
    .option('--explain', "add each feature's contribution")
    .option('--at <time>', 'forecast as of this time')
    .option('--model-version <version>', 'use this version in place of the live one')
    .option('--runtime <name>', 'wasm, or onnx to use onnxruntime-node (default: wasm)')
    .action(async (symbol: string, _, command: Command) =>
      (await import('./predict.ts')).predict(symbol, command),
    );

  withSourceOptions(program.command('features'))
    .description('write the feature rows and their targets')
    .argument('[symbol]')
    .requiredOption('--out <file>', 'a .csv or .arrow file')
    .action(async (symbol: string | undefined, _, command: Command) =>
      (await import('./features.ts')).features(symbol, command),
    );

  withFitOptions(program.command('backtest'), '500')
    .description('walk forward over a history, retraining as it goes')
    .argument('<symbol>')
    .option('--step <n>', 'candles between trainings (default: 288)', numeric)
    .option('--untuned', "ignore the symbol's tuned parameters")
    .option('--out <file>', 'write every forecast to a .csv or .arrow file')
    .option('--summary <file>', 'write the scores by horizon and month to a .csv or .arrow file')
    .option('--report <file>', 'write an HTML report')
    .action(async (symbol: string, _, command: Command) =>
      (await import('./backtest.ts')).backtest(symbol, command),
    );

  withFitOptions(program.command('tune'), '20000')
    .description("search a recipe's parameters on validation data")
    .argument('<symbol>')
    .option('--budget <seconds>', 'how long to search (default: 30)', numeric)
    .option('--apply', "save the result for the symbol's later runs")
    .action(async (symbol: string, _, command: Command) => (await import('./tune.ts')).tune(symbol, command));
}
