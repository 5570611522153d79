import { range } from 'd3-array';
import { scaleLinear, scaleUtc } from 'd3-scale';
import { area, line } from 'd3-shape';
import {
  colourClass,
  domainOf,
  type Format,
  formatValue,
  plotFrame,
  type PlotOptions,
  type Scale,
  type Tick,
  ticksOf,
  tooltip,
} from './frame.ts';
import { element } from './markup.ts';

/** Null or NaN leaves a gap. */
type Values = ArrayLike<number | null>;

export interface LineChartOptions extends PlotOptions {
  /** Ascending. With `isTime`, milliseconds since 1970, labelled in UTC. */
  x: ArrayLike<number>;
  isTime?: boolean;
  formatX?: Format;
  /** `colour` is a place in the palette, from 0; by default the series' own place. */
  series: { name: string; values: Values; colour?: number; dashed?: boolean; markers?: boolean }[];
  /** Shaded areas behind the lines, such as an interval. */
  bands?: { name: string; lower: Values; upper: Values; colour?: number }[];
}

const numbers = (values: Values): number[] => Array.from(values, (value) => value ?? NaN);

function timeTicks(scale: Scale, count: number): Tick[] {
  const time = scaleUtc(scale.domain(), scale.range());
  const dates = time.ticks(count);
  const showsSeconds = dates.some((date) => date.getTime() % 60_000 !== 0);
  const clock = time.tickFormat(count, showsSeconds ? '%H:%M:%S' : '%H:%M');
  const day = time.tickFormat(count, dates.every((date) => date.getUTCDate() === 1) ? '%b %Y' : '%-d %b');
  return dates.map((date) => ({
    position: time(date),
    label: date.getTime() % 86_400_000 === 0 ? day(date) : clock(date),
  }));
}

/**
 * @example lineChart({ title: 'Price', x: times, isTime: true, series: [{ name: 'Close', values: closes }] })
 */
export function lineChart(options: LineChartOptions): string {
  const { isTime, formatX } = options;
  const xs = numbers(options.x);
  const rows = range(xs.length);
  const series = options.series.map((one, place) => ({ colour: place, ...one, values: numbers(one.values) }));
  const bands = (options.bands ?? []).map((band, place) => ({
    colour: series.length + place,
    ...band,
    lower: numbers(band.lower),
    upper: numbers(band.upper),
  }));
  const named = [...series, ...bands];

  return plotFrame(options, {
    values: [
      ...series.flatMap(({ values }) => values),
      ...bands.flatMap((band) => [...band.lower, ...band.upper]),
    ],
    legend: named.length > 1 ? named : [],
    draw({ left, right, y, describe }) {
      const x = scaleLinear(domainOf(xs), [left + 4, right - 8]);
      const shaded = bands.map(({ lower, upper, colour }) => {
        const outline = area<number>(
          (row) => x(xs[row]),
          (row) => y(lower[row]),
          (row) => y(upper[row]),
        );
        const d = outline.defined((row) => Number.isFinite(lower[row] + upper[row])).digits(1)(rows);
        return element('path', { class: `band ${colourClass(colour)}`, d: d ?? '' });
      });
      const lines = series.map(({ name, values, colour, dashed, markers }) => {
        const isKnown = (row: number): boolean => Number.isFinite(values[row]);
        const d = line<number>(
          (row) => x(xs[row]),
          (row) => y(values[row]),
        )
          .defined(isKnown)
          .digits(1)(rows);
        const dots = (markers ? rows.filter(isKnown) : []).map((row) =>
          element(
            'circle',
            { class: 'solid', cx: x(xs[row]), cy: y(values[row]), r: 3 },
            tooltip(
              `${name}${isTime ? '' : `, ${(formatX ?? formatValue)(xs[row])}`}: ${describe(values[row])}`,
            ),
          ),
        );
        const style = `line${dashed ? ' dashed' : ''}${xs.length > right - left ? ' dense' : ''}`;
        return element(
          'g',
          { class: colourClass(colour) },
          element('path', { class: style, d: d ?? '' }),
          ...dots,
        );
      });
      const count = Math.round((right - left) / 80);
      return {
        marks: [...shaded, ...lines],
        xTicks:
          isTime && !formatX ? timeTicks(x, count) : ticksOf(x, count, formatX, xs.every(Number.isInteger)),
      };
    },
  });
}
