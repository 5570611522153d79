import type { Command } from 'commander';
import { withSourceOptions } from '../data/source-options.ts';
import { numeric } from '../session.ts';

/** Values separated by commas, or given by repeating the option. */
const listOf =
  (parse: (text: string) => unknown) =>
  (text: string, earlier: unknown[] = []): unknown[] => [
    ...earlier,
    ...text.split(',').map((item) => parse(item.trim())),
  ];

const CANDLE_OPTIONS = ['--interval', '--duplicates'];

function withTickOptions(command: Command): Command {
  for (const option of withSourceOptions(command).options)
    option.hideHelp(CANDLE_OPTIONS.includes(option.long ?? ''));
  return command;
}

export function registerStudy(program: Command): void {
  const study = program
    .command('study')
    .description('test whether ticks predict that the quote will cross the spread')
    .argument('[symbol]', 'whose stored ticks to study, such as EURUSD or DEMO; with --file, whose they are')
    .option('--bar <seconds>', 'bar lengths (default: 60,30,15,5)', listOf(numeric))
    .option('--ahead <seconds>', 'horizons (default: 1, 2 and 5 bars)', listOf(numeric))
    .option('--model <names>', 'svm, mlp, forest or boost (default: all four)', listOf(String))
    .option('--protocol <names>', 'forward, thesis or both (default: forward)', listOf(String))
    .option('--features <20|11>', '11 averages the bid and the ask (default: 20)', numeric)
    .option('--components <n>', "principal components to keep (default: by the thesis's rule)", numeric)
    .option('--params <json>', 'skip the search and use these, such as {"C":10,"gamma":10}')
    .option('--search <halving|full>', 'full tries every cell on every row (default: halving)')
    .option('--svm-rows <n>', 'the most rows that an SVM trains on (default: 30000)', numeric)
    .option('--closure <seconds>', 'a longer silence is a market closure (default: 900)', numeric)
    .option('--pip <size>', "the size of a pip (default: from the prices' decimals)", numeric)
    .option('--seed <n>', 'seeds the undersampling and the random split (default: 0)', numeric)
    .option('--save', "save each setting's winner under the symbol")
    .option('--export-rows <dir>', 'write the rows that the classifiers got, as train.csv and test.csv')
    .option('--out <report.html>', 'write the report; a name ending in .json gets the JSON')
    .option('--threads <n>', 'threads to use (default: one a core)', numeric)
    .action(async (symbol: string | undefined, _, command: Command) =>
      (await import('./study.ts')).study(symbol, command),
    );
  withTickOptions(study);

  const classify = program
    .command('classify')
    .description('call the newest ticks with the classifiers that `study --save` kept')
    .argument('<symbol>')
    .option('--bar <seconds>', 'only the classifiers of this bar length', numeric)
    .option('--ahead <seconds>', 'only the classifiers of this horizon', numeric)
    .option('--last <n>', 'how many of the newest bars to call (default: 1)', numeric)
    .option('--runtime <wasm|onnx|tfjs>', 'run that export of the classifier (default: wasm)')
    .option('--model-version <version>', 'a version other than the live one')
    .action(async (symbol: string, _, command: Command) =>
      (await import('./classify.ts')).classify(symbol, command),
    );
  withTickOptions(classify);
}
