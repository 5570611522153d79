import type { BacktestSummary } from '@rangecast/library';
import { BNB_FILE, BTC_FILE, ETH_FILE, SOL_FILE } from '@rangecast/testing/candles';
import { count, withRangecast } from '../product.ts';
import type { Figure, Suite } from '../suite.ts';

/** The built-in priors were fitted on BTCUSDT before 2024 and on BNBUSDT, so the first three are the fair tests. */
const HISTORIES = [
  { symbol: 'ETHUSDT', file: [ETH_FILE] },
  { symbol: 'SOLUSDT', file: [SOL_FILE] },
  { symbol: 'BTCUSDT', file: [BTC_FILE], from: '2024-01-01' },
  { symbol: 'BTCUSDT', file: [BTC_FILE] },
  { symbol: 'BNBUSDT', file: [BNB_FILE] },
];

/** `share` bounds the anchored recipe's MAE as a share of the standard one's. */
const SIZES = [
  { samples: 500, step: 288, share: 0.78 },
  { samples: 5000, step: 1152, share: 0.86 },
  { samples: 50_000, step: 4032, share: 0.92 },
];

type Statistic = 'mae' | 'rmse' | 'skill_atr' | 'interval_skill' | 'coverage' | 'volatile_coverage';

const mean = (values: number[]): number => values.reduce((a, b) => a + b) / values.length;

function valuesOf(
  { horizons }: BacktestSummary,
  statistic: Statistic,
  sides: ('high' | 'low' | 'both')[] = ['both'],
): number[] {
  return Object.values(horizons).flatMap((horizon) => sides.map((side) => horizon[side][statistic].value!));
}

function shareOf(anchored: BacktestSummary, standard: BacktestSummary, statistic: Statistic): number {
  const theirs = valuesOf(standard, statistic, ['high', 'low']);
  return mean(valuesOf(anchored, statistic, ['high', 'low']).map((value, at) => value / theirs[at]));
}

function figuresOf(summary: BacktestSummary): Figure[] {
  const percent = (name: string, value: number, bounds: Partial<Figure>): Figure => ({
    name,
    value: 100 * value,
    unit: '%',
    ...bounds,
  });
  const touches = Object.values(summary.horizons).flatMap(({ touch_calibration }) => touch_calibration);
  return [
    percent('skill over ATR', mean(valuesOf(summary, 'skill_atr', ['high', 'low'])), { atLeast: 2 }),
    percent('lowest coverage', Math.min(...valuesOf(summary, 'coverage')), { atLeast: 77 }),
    percent('highest coverage', Math.max(...valuesOf(summary, 'coverage')), { atMost: 83 }),
    percent('lowest coverage when volatile', Math.min(...valuesOf(summary, 'volatile_coverage')), {
      atLeast: 76,
    }),
    percent('interval skill', mean(valuesOf(summary, 'interval_skill')), { atLeast: 8 }),
    percent('lowest interval skill', Math.min(...valuesOf(summary, 'interval_skill')), {}),
    percent(
      'worst touch error',
      Math.max(...touches.map(({ predicted, observed }) => Math.abs(predicted - observed))),
      { atMost: 3 },
    ),
  ];
}

/** Walks forward over each long file. Nothing here is timed, so the figures are the same on any machine. */
export const suite: Suite = ({ large }) =>
  withRangecast(async function* (rangecast) {
    for (const history of HISTORIES.slice(0, large ? undefined : 1)) {
      const label = history.from ? `${history.symbol} from ${history.from}` : history.symbol;
      for (const { share, ...size } of SIZES) {
        const request = { ...history, ...size };
        const anchored = await rangecast.backtest(request);
        const standard = await rangecast.backtest({ ...request, recipe: 'standard' });
        const figures = [
          { name: 'MAE', value: shareOf(anchored, standard, 'mae'), unit: 'of standard', atMost: share },
          { name: 'RMSE', value: shareOf(anchored, standard, 'rmse'), unit: 'of standard' },
          ...figuresOf(anchored),
        ];
        for (const figure of figures)
          yield { ...figure, name: `${label}, ${count(size.samples)} samples, ${figure.name}` };
      }
    }
  });
