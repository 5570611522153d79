import { scaleLinear } from 'd3-scale';
import { curveStepAfter, area } from 'd3-shape';
import { colourClass, domainOf, type Format, plotFrame, type PlotOptions, ticksOf } from './frame.ts';
import { element } from './markup.ts';

export interface HistogramOptions extends PlotOptions {
  /** Each series has one more edge than it has counts. They overlap, translucent. */
  series: { name: string; edges: number[]; counts: number[]; colour?: number }[];
  formatX?: Format;
}

export function histogram(options: HistogramOptions): string {
  const series = options.series.map((one, place) => ({ colour: place, ...one }));
  return plotFrame(options, {
    values: [0, ...series.flatMap(({ counts }) => counts)],
    legend: series.length > 1 ? series : [],
    draw({ left, right, y }) {
      const x = scaleLinear(domainOf(series.flatMap(({ edges }) => edges)), [left + 4, right - 8]);
      const marks = series.map(({ edges, counts, colour }) => {
        const steps = area<number>(
          (edge) => x(edge),
          y(0),
          (_, bin) => y(counts[bin] ?? 0),
        );
        const d = steps.curve(curveStepAfter).digits(1)(edges);
        return element('path', { class: `box ${colourClass(colour)}`, d: d ?? '' });
      });
      return { marks, xTicks: ticksOf(x, Math.round((right - left) / 80), options.formatX) };
    },
  });
}
