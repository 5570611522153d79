import {
  barChart,
  type Cell,
  columns,
  details,
  figure,
  lineChart,
  list,
  page,
  paragraph,
  type Section,
  table,
} from '@rangecast/charts';
import type { Estimate } from '@rangecast/evaluation';
import type { BacktestSummary } from '../backtest/backtest.ts';
import type { Estimates, Statistic } from '../backtest/summarise.ts';
import { describeBacktest, describeEstimate, percent } from '../wording/index.ts';

const formatY = (value: number): string => `${Number((100 * value).toFixed(2))}%`;

/** Coloured only when the whole confidence interval lies on one side of zero. */
function skillCell(estimate: Estimate): Cell {
  const [low, high] = estimate.ci ?? [0, 0];
  const text = describeEstimate(estimate);
  return low > 0 ? { text, tone: 'good' } : high < 0 ? { text, tone: 'bad' } : text;
}

function scoreTable(label: string, rows: [string, Estimates][]): string {
  return table({
    columns: [
      label,
      'MAE',
      'RMSE',
      'R²',
      'Pinball',
      'Coverage',
      'Skill over ATR',
      'Skill over median',
      'Rejected',
    ],
    rows: rows.map(([name, scores]) => [
      name,
      percent(scores.mae.value, 3),
      percent(scores.rmse.value, 3),
      scores.r2.value?.toFixed(2) ?? '-',
      percent(scores.pinball.value, 3),
      describeEstimate(scores.coverage),
      skillCell(scores.skill_atr),
      skillCell(scores.skill_median),
      percent(scores.rejection_rate, 0),
    ]),
  });
}

function horizonBars(
  { horizons }: BacktestSummary,
  title: string,
  series: [string, Statistic][],
  level?: number,
): string {
  const scores = Object.values(horizons).map(({ both }) => both);
  const chart = barChart({
    title,
    formatY,
    categories: Object.keys(horizons),
    references: level ? [{ value: level, label: 'stated level' }] : [],
    series: series.map(([name, statistic]) => ({
      name,
      values: scores.map((one) => one[statistic].value),
      errors: scores.map((one) => one[statistic].ci),
    })),
  });
  return figure(title, chart);
}

function overview(summary: BacktestSummary): Section {
  const rows = Object.entries(summary.horizons).map(
    ([name, { both, horizon_length }]): [string, Estimates] => [`${name} (${horizon_length})`, both],
  );
  const notes = [
    ...Object.entries(summary.skipped).map(([name, why]) => `Skipped ${name}: ${why}.`),
    ...summary.notes,
  ];
  return {
    title: 'By horizon',
    content: [
      paragraph(
        "Skill is the share of a baseline's absolute error that the model avoids. Errors are shares of the price, over both sides. Brackets and whiskers are 95% confidence intervals.",
      ),
      figure('Scores', scoreTable('Horizon', rows)),
      columns(2, [
        horizonBars(summary, 'Skill', [
          ['Over ATR(50)', 'skill_atr'],
          ['Over the median', 'skill_median'],
        ]),
        horizonBars(
          summary,
          'Coverage of the interval',
          [
            ['All the time', 'coverage'],
            ['Most volatile fifth', 'volatile_coverage'],
          ],
          summary.interval_level,
        ),
      ]),
      ...(notes.length > 0 ? [list(notes)] : []),
    ],
  };
}

function byMonth({ horizons }: BacktestSummary): Section {
  const charts = Object.entries(horizons).map(([name, { months }]) => {
    const skills = Object.values(months).map(({ skill_atr }) => skill_atr);
    const title = `${name}: skill over ATR(50)`;
    const chart = lineChart({
      title,
      formatY,
      isTime: true,
      x: Object.keys(months).map((month) => Date.parse(month)),
      references: [{ value: 0, label: 'no skill' }],
      series: [{ name: 'Skill', values: skills.map(({ value }) => value), markers: true }],
      bands: [
        {
          name: '95% confidence',
          colour: 0,
          lower: skills.map(({ ci }) => ci?.[0] ?? null),
          upper: skills.map(({ ci }) => ci?.[1] ?? null),
        },
      ],
    });
    return figure(title, chart);
  });
  const tables = Object.entries(horizons).map(([name, { months }]) =>
    details(`${name}, month by month`, [scoreTable('Month', Object.entries(months))]),
  );
  return { title: 'By month', content: [columns(2, charts), ...tables] };
}

function touches({ horizons }: BacktestSummary): Section {
  const charts = Object.entries(horizons).map(([name, { touch_calibration: bins }]) => {
    const x = bins.map(({ predicted }) => predicted);
    const series = [
      { name: 'Touched', values: bins.map(({ observed }) => observed), markers: true },
      { name: 'Perfect', values: x, dashed: true },
    ];
    return figure(
      name,
      lineChart({
        title: `${name}: touches`,
        x,
        series,
        formatY,
        formatX: formatY,
        xLabel: 'Probability given',
      }),
    );
  });
  return {
    title: 'Touch probabilities',
    content: [
      paragraph('Of the levels given each probability, the share that the price touched within the horizon.'),
      columns(2, charts),
    ],
  };
}

/** One page that loads nothing and runs no script. */
export function backtestHtml(summary: BacktestSummary): string {
  return page({
    title: `Backtest of ${summary.symbol}${summary.source.simulated ? ' (simulated)' : ''}`,
    subtitle: describeBacktest(summary),
    sections: [overview(summary), byMonth(summary), touches(summary)],
  });
}
