import {
  barChart,
  boxChart,
  columns,
  figure,
  heatMap,
  histogram,
  lineChart,
  paragraph,
  type Section,
} from '@rangecast/charts';
import { groups, max, sum } from 'd3-array';
import type { Distribution, Exploration } from '../exploration.ts';
import { settingName } from '../plan.ts';
import type { StudyResult, TickSummary } from '../result.ts';
import { capitalised, CLASS_NAMES, count, percent, shortSetting } from '../wording/format.ts';

const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const MONDAY_FIRST = [1, 2, 3, 4, 5, 6, 0];
const CLASS_COLOURS = [4, 5, 2];
const BASIS_POINTS = 1e4;
const SMALL = { width: 280, height: 230 };

function excerptFigures({ excerpt, bar_s, distributions }: Exploration): string[] {
  const hasVolume = distributions.some(({ measure }) => measure === 'volume');
  return (['price', 'volume', 'transactions'] as const)
    .filter((name) => hasVolume || name !== 'volume')
    .map((name) => {
      const title = `${capitalised(name)} in ${count(excerpt.time.length)} bars of ${bar_s} s (UTC)`;
      const series = [
        { name: 'Bid', values: excerpt.bid[name] },
        { name: 'Ask', values: excerpt.ask[name] },
      ];
      const size = { width: name === 'price' ? 1150 : 560, height: 240 };
      return figure(title, lineChart({ title, x: excerpt.time, isTime: true, series, ...size }));
    });
}

function emptyBarsFigure({ bars }: TickSummary): string {
  const title = 'Empty bars by weekday (UTC)';
  const days = MONDAY_FIRST.filter((day) =>
    bars.some(({ empty_by_weekday }) => empty_by_weekday[day] !== null),
  );
  const series = bars.map(({ bar_s, empty_by_weekday }) => ({
    name: `${bar_s} s`,
    values: days.map((day) => empty_by_weekday[day]),
  }));
  return figure(
    title,
    barChart({ title, categories: days.map((day) => WEEKDAYS[day]), series, formatY: percent }),
    'A bar without a tick carries the last price forward, with no volume or transactions. Market closures have no bars.',
  );
}

function classBalanceFigure({ class_counts }: TickSummary): string {
  const title = 'Class balance before undersampling';
  const series = CLASS_NAMES.map((name, place) => ({
    name,
    colour: CLASS_COLOURS[place],
    values: class_counts.map(({ counts }) => counts[place] / sum(counts)),
  }));
  return figure(
    title,
    barChart({
      title,
      categories: class_counts.map(shortSetting),
      series,
      formatY: percent,
      width: 600,
      height: 278,
      xLabel: 'Bar / horizon, seconds',
    }),
  );
}

export function dataSection({ data, exploration }: StudyResult): Section {
  const [prices, ...activity] = excerptFigures(exploration);
  const counts = data.bars.map((bars) => `${count(bars.count)} of ${bars.bar_s} s`).join(', ');
  return {
    title: 'Ticks and bars',
    content: [
      paragraph(
        `Bars: ${counts}. Sessions between market closures: ${count(data.bars[0].sessions)}. A transaction is a change of price on one side.`,
      ),
      prices,
      columns(2, [...activity, emptyBarsFigure(data), classBalanceFigure(data)]),
    ],
  };
}

function distributionFigures(measure: string, distributions: Distribution[]): string[] {
  const isReturn = measure === 'return';
  const inUnits = (value: number): number => (isReturn ? value * BASIS_POINTS : value);
  const unit = isReturn ? 'Basis points a bar' : `${capitalised(measure)} a bar`;
  const windows = groups(distributions, ({ window }) => window);
  const title = capitalised(measure);
  const boxes = boxChart({
    title,
    ...SMALL,
    yLabel: unit,
    xLabel: 'Bars in the mean',
    categories: windows.map(([window]) => String(window)),
    series: groups(distributions, ({ side }) => side).map(([side, members]) => ({
      name: capitalised(side),
      boxes: members.map(({ box }) => ({
        low: inUnits(box.low),
        q1: inUnits(box.q1),
        median: inUnits(box.median),
        q3: inUnits(box.q3),
        high: inUnits(box.high),
        outliers: box.outliers.map(inUnits),
      })),
    })),
  });
  const histograms = windows.map(([window, members]) => {
    const name = `${title}, ${window} bars (${members[0].code})`;
    const series = members.map(({ side, edges, counts }) => ({
      name: capitalised(side),
      edges: edges.map(inUnits),
      counts,
    }));
    const outliers = percent(max(members, ({ outlier_share }) => outlier_share) ?? 0);
    return figure(
      name,
      histogram({ title: name, series, xLabel: unit, ...SMALL }),
      `${outliers} lie beyond the fences.`,
    );
  });
  return [figure(title, boxes, 'Dots are a sample of the outliers.'), ...histograms];
}

export function featuresSection({ exploration }: StudyResult): Section {
  const { distributions, correlations } = exploration;
  const measures = groups(
    distributions.filter(({ side }) => side !== 'total'),
    ({ measure }) => measure,
  );
  const title = 'Correlations between the features and with the label';
  const { names, values } = correlations;
  const format = (value: number): string => value.toFixed(2).replace('-0.00', '0.00');
  return {
    title: 'Features',
    content: [
      paragraph(
        `These figures describe ${settingName(exploration)}, over the whole period and before any cleaning. Each feature is a mean over the stated number of bars. Histograms leave out 0.2% at each end.`,
      ),
      columns(
        4,
        measures.flatMap(([measure, members]) => distributionFigures(measure, members)),
      ),
      figure(
        title,
        heatMap({ title, rows: names, columns: names, values, limit: 1, format, width: 1150, height: 480 }),
      ),
    ],
  };
}
