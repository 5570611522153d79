import { element, textElement } from './markup.ts';

/** A tone stresses a cell, quietens it, or marks it as good or bad news. */
export type Cell = string | { text: string; tone: 'strong' | 'muted' | 'good' | 'bad' };

export interface TableOptions {
  columns: string[];
  rows: Cell[][];
  /** Headings above the columns' own, each over `span` of them. */
  groups?: { name: string; span: number }[];
}

const textOf = (cell: Cell = ''): string => (typeof cell === 'string' ? cell : cell.text);

/** Columns whose cells all begin with a number align to the right. */
export function table({ columns, rows, groups }: TableOptions): string {
  const alignments = columns.map((_, column) =>
    rows.every((row) => /^([-+−±]?[\d.]|[-–]?$)/.test(textOf(row[column]))) ? 'number' : 'text',
  );
  const groupHeadings = groups?.map(({ name, span }) =>
    textElement('th', { class: name ? 'group' : undefined, colspan: span }, name),
  );
  const headings = columns.map((name, column) =>
    textElement('th', { class: alignments[column], scope: 'col' }, name),
  );
  const body = rows.map((row) =>
    row.map((cell, column) => {
      const tone = typeof cell === 'string' ? '' : ` ${cell.tone}`;
      return textElement('td', { class: alignments[column] + tone }, textOf(cell));
    }),
  );
  const lines = (cells: string[][]): string => cells.map((line) => element('tr', {}, ...line)).join('');
  const head = element('thead', {}, lines(groupHeadings ? [groupHeadings, headings] : [headings]));
  return element('div', { class: 'table' }, element('table', {}, head, element('tbody', {}, lines(body))));
}
