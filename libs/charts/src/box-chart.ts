import { groupedLayout, whisker } from './bar-chart.ts';
import { colourClass, plotFrame, type PlotOptions, tooltip } from './frame.ts';
import { element } from './markup.ts';

export interface Box {
  /** The ends of the whiskers. */
  low: number;
  high: number;
  q1: number;
  median: number;
  q3: number;
  /** Points to draw beyond the whiskers. */
  outliers?: number[];
}

export interface BoxChartOptions extends PlotOptions {
  categories: string[];
  /** A box for each category. */
  series: { name: string; boxes: Box[]; colour?: number }[];
}

export function boxChart(options: BoxChartOptions): string {
  const { categories } = options;
  const series = options.series.map((one, place) => ({ colour: place, ...one }));
  return plotFrame(options, {
    values: series.flatMap(({ boxes }) =>
      boxes.flatMap(({ low, high, outliers = [] }) => [low, high, ...outliers]),
    ),
    legend: series.length > 1 ? series : [],
    draw(plot) {
      const { y, describe } = plot;
      const { width, centre, xTicks } = groupedLayout(plot, categories, series.length);
      const marks = series.flatMap(({ name, boxes, colour }, place) =>
        boxes.map(({ low, q1, median, q3, high, outliers = [] }, category) => {
          const x = centre(category, place);
          const [x1, x2] = [x - width / 2, x + width / 2];
          const summary = `median ${describe(median)}, quartiles ${describe(q1)} to ${describe(q3)}`;
          return element(
            'g',
            { class: colourClass(colour) },
            tooltip(`${name}, ${categories[category]}: ${summary}`),
            whisker(x, y(low), y(q1), width / 3),
            whisker(x, y(q3), y(high), width / 3),
            element('rect', { class: 'box', x: x1, y: y(q3), width, height: y(q1) - y(q3) }),
            element('line', { class: 'line', x1, x2, y1: y(median), y2: y(median) }),
            ...outliers.map((value) => element('circle', { class: 'faint', cx: x, cy: y(value), r: 1.8 })),
          );
        }),
      );
      return { marks, xTicks };
    },
  });
}
