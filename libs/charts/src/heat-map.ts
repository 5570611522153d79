import { type ChartOptions, colourClass, formatValue, svg, tooltip, widestLabel } from './frame.ts';
import { element, textElement } from './markup.ts';

export interface HeatMapOptions extends ChartOptions {
  rows: string[];
  columns: string[];
  /** Row by row. Positive and negative values get different colours; null stays blank. */
  values: (number | null)[][];
  /** The magnitude that gets the strongest colour; by default the largest present. */
  limit?: number;
  /** The text in a cell. */
  format?: (value: number, row: number, column: number) => string;
  xLabel?: string;
  yLabel?: string;
}

/** Short of opaque, so that the page's text colour stays readable on every cell. */
const STRONGEST_OPACITY = 0.6;
const LABEL_SPACE = 20;

export function heatMap(options: HeatMapOptions): string {
  const { title, rows, columns, values, xLabel, yLabel, width = 560, height = 260 } = options;
  const format: NonNullable<HeatMapOptions['format']> = options.format ?? formatValue;
  const limit = options.limit ?? Math.max(...values.flat().map((value) => Math.abs(value || 0)));
  const left = widestLabel(rows) + 10 + (yLabel ? LABEL_SPACE : 0);
  const cellWidth = (width - left) / columns.length;
  const isSlanted = widestLabel(columns) > cellWidth;
  const bottom =
    height - LABEL_SPACE - (isSlanted ? widestLabel(columns) * 0.7 : 0) - (xLabel ? LABEL_SPACE : 0);
  const cellHeight = bottom / rows.length;
  const centreX = (column: number): number => left + (column + 0.5) * cellWidth;
  const centreY = (row: number): number => (row + 0.5) * cellHeight;

  const cells = values.flatMap((line, row) =>
    line.map((value, column) => {
      if (value === null || !Number.isFinite(value)) return '';
      const text = format(value, row, column);
      const shape = {
        x: left + column * cellWidth,
        y: row * cellHeight,
        width: cellWidth - 2,
        height: cellHeight - 2,
      };
      const opacity = 0.04 + Math.min(1, Math.abs(value) / (limit || 1)) * STRONGEST_OPACITY;
      const label = { class: 'middle strong', x: centreX(column) - 1, y: centreY(row) - 1 };
      return element(
        'g',
        {},
        tooltip(`${rows[row]}, ${columns[column]}: ${text}`),
        element('rect', { class: `solid ${colourClass(value < 0 ? 1 : 0)}`, ...shape, rx: 2, opacity }),
        widestLabel([text]) < cellWidth ? textElement('text', label, text) : '',
      );
    }),
  );
  const columnLabels = columns.map((label, column) => {
    const transform = `translate(${centreX(column).toFixed(1)} ${(bottom + 10).toFixed(1)})${isSlanted ? ' rotate(-45)' : ''}`;
    return textElement('text', { class: isSlanted ? 'end' : 'middle', transform }, label);
  });
  return svg(
    title,
    width,
    height,
    ...cells,
    ...rows.map((label, row) => textElement('text', { class: 'end', x: left - 8, y: centreY(row) }, label)),
    ...columnLabels,
    xLabel ? textElement('text', { class: 'middle', x: (left + width) / 2, y: height - 8 }, xLabel) : '',
    yLabel
      ? textElement('text', { class: 'middle', transform: `translate(8 ${bottom / 2}) rotate(-90)` }, yLabel)
      : '',
  );
}
