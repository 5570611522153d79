import { runPeer, scratchFolder } from '@rangecast/testing';
import { BTC_FILE } from '@rangecast/testing/candles';
import { timePeerFits, trainingRowsOf } from '../peer-fits.ts';
import { bestTraining, count, runCommand, withRangecast } from '../product.ts';
import { bestMs, type Figure, type Suite, type SuiteOptions } from '../suite.ts';

/** How many times faster than native XGBoost the eight models must be fitted. */
const FIT_TARGETS = { 500: 10, 5000: 10, 50_000: 5, 250_000: 4 };
const LIGHTGBM_TARGET = 3;
/** The same for the whole command, against a whole Python script. */
const COMMAND_TARGETS = { 5000: 4, 50_000: 3 };
const REPORT_PEAK_MEMORY = 'process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

const trainArguments = (samples: number, recipe: string): string[] => [
  'train',
  'BTCUSDT',
  '--file',
  BTC_FILE,
  '--samples',
  `${samples}`,
  '--recipe',
  recipe,
  '--home',
  scratchFolder(),
];

async function* commands({ peers }: SuiteOptions): ReturnType<Suite> {
  for (const [size, target] of Object.entries(COMMAND_TARGETS)) {
    const samples = Number(size);
    const script = (): unknown =>
      runPeer('range_pipeline.py', { job: 'train', file: BTC_FILE, samples, home: scratchFolder() });
    yield {
      name: `Cold train command, ${count(samples)} samples, standard`,
      ms: await bestMs(5, () => runCommand(trainArguments(samples, 'standard'))),
      peers: peers ? [{ name: 'Python script', ms: await bestMs(2, script), target }] : [],
    };
    yield {
      name: `Cold train command, ${count(samples)} samples, anchored`,
      ms: await bestMs(3, () => runCommand(trainArguments(samples, 'anchored'))),
    };
  }
}

function* peakMemory(): Iterable<Figure> {
  for (const recipe of ['standard', 'anchored']) {
    const output = runCommand(trainArguments(250_000, recipe), [
      '--import',
      `data:text/javascript,${REPORT_PEAK_MEMORY}`,
    ]);
    yield {
      name: `Peak memory, 250,000 samples, ${recipe}`,
      value: Number(output.trim().split('\n').at(-1)) / 1024,
      unit: 'MB',
      atMost: 500,
    };
  }
}

export const suite: Suite = (options) =>
  withRangecast(async function* (rangecast) {
    // First, since on Linux a new process starts with its parent's size as its peak.
    yield* peakMemory();
    for (const [size, target] of Object.entries(FIT_TARGETS)) {
      const samples = Number(size);
      if (samples > 50_000 && !options.large) continue;
      const request = { symbols: ['BTCUSDT'], file: [BTC_FILE], samples };
      const isSmall = samples <= 5000;
      // The compiler needs about a second of work to warm the pool.
      const repeats = Math.max(2, 25_000 / samples);
      const training = await bestTraining(rangecast, { ...request, recipe: 'standard' }, repeats);
      const { xgb_params } = training.horizons.scalping;
      const times =
        options.peers &&
        timePeerFits(
          await trainingRowsOf(training, request.file),
          xgb_params,
          ['xgboost', 'lightgbm'],
          isSmall ? 3 : 1,
        );
      yield {
        name: `Eight standard models, ${count(samples)} samples`,
        ms: training.timings_ms.fit,
        peers: times
          ? [
              { name: 'XGBoost', ms: times.xgboost.ms, target },
              { name: 'LightGBM', ms: times.lightgbm.ms, target: LIGHTGBM_TARGET },
            ]
          : [],
      };
      const anchored = await bestTraining(rangecast, request, repeats);
      yield {
        name: `Eight anchored models and their refits, ${count(samples)} samples`,
        ms: anchored.timings_ms.fit,
      };
    }
    yield* commands(options);
  });
