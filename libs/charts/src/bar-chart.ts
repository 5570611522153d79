import { range } from 'd3-array';
import { scaleBand } from 'd3-scale';
import { colourClass, type Plot, plotFrame, type PlotOptions, type Tick, tooltip } from './frame.ts';
import { element } from './markup.ts';

export interface BarChartOptions extends PlotOptions {
  categories: string[];
  /** A value for each category; null leaves its bar out. `errors` are the ends of each error bar. */
  series: {
    name: string;
    values: (number | null)[];
    errors?: (readonly [number, number] | null)[];
    colour?: number;
  }[];
}

const WIDEST_BAR = 44;

/** Where each series stands within each category. */
export function groupedLayout(
  { left, right }: Plot,
  categories: string[],
  seriesCount: number,
): { width: number; centre: (category: number, series: number) => number; xTicks: Tick[] } {
  const group = scaleBand(range(categories.length), [left, right]).padding(0.22);
  const middle = (category: number): number => (group(category) ?? 0) + group.bandwidth() / 2;
  const step = Math.min(WIDEST_BAR, group.bandwidth() / seriesCount);
  return {
    width: step * 0.9,
    centre: (category, series) => middle(category) + (series - (seriesCount - 1) / 2) * step,
    xTicks: categories.map((label, category) => ({ position: middle(category), label })),
  };
}

/** A vertical line with a cap at each end. */
export function whisker(x: number, from: number, to: number, cap: number): string {
  const [start, y1, y2, width] = [x - cap / 2, from, to, cap].map((value) => value.toFixed(1));
  const d = `M${start},${y1}h${width}M${start},${y2}h${width}M${x.toFixed(1)},${y1}V${y2}`;
  return element('path', { class: 'whisker', d });
}

/** Grouped bars that always start from zero. */
export function barChart(options: BarChartOptions): string {
  const { categories } = options;
  const series = options.series.map((one, place) => ({ colour: place, ...one }));
  const reach = series.flatMap(({ values, errors = [] }) => [...values, ...errors.flat()]);
  return plotFrame(options, {
    values: [0, ...reach.map((value) => value ?? NaN)],
    legend: series.length > 1 ? series : [],
    draw(plot) {
      const { y, describe } = plot;
      const { width, centre, xTicks } = groupedLayout(plot, categories, series.length);
      const marks = series.flatMap(({ name, values, errors, colour }, place) =>
        values.map((value, category) => {
          if (value === null || !Number.isFinite(value)) return '';
          const x = centre(category, place);
          const error = errors?.[category]?.every(Number.isFinite) ? errors[category] : null;
          const spread = error ? ` (${describe(error[0])} to ${describe(error[1])})` : '';
          const shape = {
            x: x - width / 2,
            y: y(Math.max(0, value)),
            width,
            height: Math.abs(y(value) - y(0)),
          };
          const bar = element(
            'rect',
            { class: `solid ${colourClass(colour)}`, ...shape, rx: 1.5 },
            tooltip(`${name}, ${categories[category]}: ${describe(value)}${spread}`),
          );
          return bar + (error ? whisker(x, y(error[0]), y(error[1]), Math.min(8, width / 2)) : '');
        }),
      );
      return { marks, xTicks };
    },
  });
}
