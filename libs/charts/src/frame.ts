import { scaleLinear, type ScaleLinear } from 'd3-scale';
import { element, textElement } from './markup.ts';

export type Format = (value: number) => string;
export type Scale = ScaleLinear<number, number>;

export interface ChartOptions {
  /** Read out by screen readers. `figure` shows a visible heading. */
  title: string;
  /** The drawing's size in pixels. It scales to fit its container. */
  width?: number;
  height?: number;
}

export interface PlotOptions extends ChartOptions {
  xLabel?: string;
  yLabel?: string;
  formatY?: Format;
  /** Dashed horizontal lines, such as a target or the level of chance. */
  references?: { value: number; label: string }[];
}

export interface Tick {
  position: number;
  label: string;
}

/** The area inside the axes. */
export interface Plot {
  left: number;
  right: number;
  top: number;
  bottom: number;
  y: Scale;
  /** For tooltips, which need more digits than the axis. */
  describe: Format;
}

/** Text cannot be measured without a browser, so layouts allow this much for each character. */
const CHARACTER_WIDTH = 6.6;
const LINE_HEIGHT = 18;
const COLOURS = 6;
/** A wider chart would be illegible if shrunk to a phone's width, so a page scrolls it instead. */
const WIDE_FROM = 800;

export const colourClass = (index: number): string => `colour-${index % COLOURS}`;
export const tooltip = (text: string): string => textElement('title', {}, text);
export const formatValue: Format = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 6 });
export const widestLabel = (labels: string[]): number =>
  Math.max(0, ...labels.map((label) => label.length)) * CHARACTER_WIDTH;

export function svg(title: string, width: number, height: number, ...children: string[]): string {
  const viewBox = `0 0 ${width} ${height}`;
  return element(
    'svg',
    { class: width > WIDE_FROM ? 'chart wide' : 'chart', viewBox, role: 'img', 'aria-label': title },
    ...children,
  );
}

/** Widens a range of no length, and stands in for one with no values. */
export function domainOf(values: Iterable<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values)
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (low > high) return [0, 1];
  if (low < high) return [low, high];
  return low === 0 ? [0, 1] : [low - Math.abs(low) / 100, high + Math.abs(high) / 100];
}

/** Whole-number data gets whole-number ticks. */
export function ticksOf(scale: Scale, count: number, format?: Format, wholeOnly = false): Tick[] {
  const values = scale.ticks(count).filter((value) => !wholeOnly || Number.isInteger(value));
  const label = format ?? (wholeOnly ? formatValue : scale.tickFormat(count));
  return values.map((value) => ({ position: scale(value), label: label(value) }));
}

function legend(entries: LegendEntry[], width: number): { markup: string; height: number } {
  let [x, row] = [0, 0];
  const items = entries.map(({ name, colour }) => {
    const itemWidth = 34 + name.length * CHARACTER_WIDTH;
    if (x > 0 && x + itemWidth > width) [x, row] = [0, row + 1];
    const y = row * LINE_HEIGHT + 9;
    const item =
      element('rect', { class: `solid ${colourClass(colour)}`, x, y: y - 5, width: 10, height: 10, rx: 2 }) +
      textElement('text', { x: x + 15, y }, name);
    x += itemWidth;
    return item;
  });
  return { markup: items.join(''), height: entries.length > 0 ? (row + 1) * LINE_HEIGHT : 0 };
}

export interface LegendEntry {
  name: string;
  colour: number;
}

interface Content {
  /** Every value that the vertical axis must reach. */
  values: Iterable<number>;
  legend?: LegendEntry[];
  draw(plot: Plot): { marks: string[]; xTicks: Tick[] };
}

/** Lays out the legend, grid, axes and reference lines around what `draw` returns. */
export function plotFrame(options: PlotOptions, content: Content): string {
  const { title, width = 560, height = 260, xLabel, yLabel, formatY, references = [] } = options;
  const key = legend(content.legend ?? [], width);
  const top = key.height + 10;
  const bottom = height - 22 - (xLabel ? LINE_HEIGHT : 0);
  const tickCount = Math.max(2, Math.round((bottom - top) / 45));
  const domain = domainOf([...content.values, ...references.map(({ value }) => value)]);
  const y = scaleLinear(domain, [bottom, top]).nice(tickCount);
  const yTicks = ticksOf(y, tickCount, formatY);
  const left = widestLabel(yTicks.map(({ label }) => label)) + 10 + (yLabel ? LINE_HEIGHT : 0);
  const right = width - 12 - widestLabel(references.map(({ label }) => label));
  const { marks, xTicks } = content.draw({ left, right, top, bottom, y, describe: formatY ?? formatValue });

  const rule = (kind: string, at: number): string =>
    element('line', { class: kind, x1: left, x2: right, y1: at, y2: at });
  const turned = `translate(8 ${(top + bottom) / 2}) rotate(-90)`;
  const labelWidth = widestLabel(xTicks.map(({ label }) => label)) + 4;
  const everyNth = Math.ceil((xTicks.length * labelWidth) / (right - left));
  return svg(
    title,
    width,
    height,
    key.markup,
    ...yTicks.map(
      ({ position, label }) =>
        rule('grid', position) + textElement('text', { class: 'end', x: left - 6, y: position }, label),
    ),
    rule('axis', y.domain()[0] < 0 && y.domain()[1] >= 0 ? y(0) : bottom),
    ...xTicks
      .filter((_, index) => index % everyNth === 0)
      .map(({ position, label }) =>
        textElement('text', { class: 'middle', x: position, y: bottom + 13 }, label),
      ),
    xLabel ? textElement('text', { class: 'middle', x: (left + right) / 2, y: height - 8 }, xLabel) : '',
    yLabel ? textElement('text', { class: 'middle', transform: turned }, yLabel) : '',
    ...marks,
    ...references.map(
      ({ value, label }) =>
        rule('reference', y(value)) +
        textElement('text', { class: 'strong', x: right + 6, y: y(value) }, label),
    ),
  );
}
