import { TimeForm } from '@rangecast/kernels/csv';
import { DateOrderSearch } from './cells/date-order.ts';
import { findDecimalMark } from './cells/numbers.ts';
import type { Time } from './cells/times.ts';
import { layoutByNames } from './layout/by-names.ts';
import { layoutByShape } from './layout/by-shape.ts';
import { checkRows } from './limits.ts';
import { type Batch, invalidData, type Reading } from './reading.ts';
import { RowParser } from './row-parser.ts';

/** Cells that some other parser has already separated. */
export interface Table {
  names: unknown[] | undefined;
  rowCount: number;
  row(index: number): unknown[];
  /** Where the source is columnar: a column that is all numbers, which then needs no parsing. */
  numbers?(column: number): Float64Array | undefined;
  /** The form of a column that the source types as times. Its numbers are then in ms. */
  timeForm?(column: number): Time['form'] | undefined;
}

const SAMPLE_ROWS = 12;

/** `firstPlace` is the place of the table's first row. */
export function readTable(table: Table, name: string, firstPlace: number, reading: Reading): Batch {
  const { names, rowCount } = table;
  checkRows(name, rowCount);
  const sample = Array.from({ length: Math.min(rowCount, SAMPLE_ROWS) }, (_, index) => table.row(index));
  const mark = reading.options.decimal ?? findDecimalMark(sample.flat(), '', name);
  const layout = names ? layoutByNames(names, sample, mark, name) : layoutByShape(sample, mark);
  if (!layout)
    throw invalidData(
      `The rows of ${name} are not candles or ticks. Give each as [time, open, high, low, close, volume], or as an object with those keys.`,
    );
  const search = new DateOrderSearch();
  for (let row = 0; row < rowCount && (row < SAMPLE_ROWS ? !search.found : search.isOpen); row++) {
    const cell = (sample[row] ?? table.row(row))[layout.time];
    if (typeof cell === 'string') search.read(cell);
  }
  const parser = new RowParser(
    layout,
    { order: reading.options.date_order ?? search.conclude(name), mark },
    reading,
  );

  const [forms, place] = [new Uint8Array(rowCount), new Float64Array(rowCount)];
  const ready = [layout.time, ...layout.values].map((column) =>
    column < 0 ? place : table.numbers?.(column),
  );
  const typedForm = table.timeForm?.(layout.time);
  if (layout.clock === undefined && ready.every((column) => column !== undefined)) {
    for (let row = 0; row < rowCount; row++) place[row] = firstPlace + row;
    for (let row = 0; layout.symbol !== undefined && row < rowCount; row++) {
      const symbol = table.row(row)[layout.symbol];
      if (typeof symbol === 'string') reading.claimSymbol(symbol, place[row]);
    }
    // Times are converted in place, and these may be the caller's.
    const columns = [ready[0].slice(), ...ready.slice(1)];
    return parser.finish({ columns, forms: forms.fill(typedForm ?? TimeForm.number), place });
  }
  const draft = { columns: ready.map(() => new Float64Array(rowCount)), forms, place };
  let rows = 0;
  for (let row = 0; row < rowCount; row++)
    if (parser.parse(table.row(row), firstPlace + row, draft, rows)) rows++;
  if (typedForm !== undefined && layout.clock === undefined) forms.fill(typedForm);
  return parser.finish({
    columns: draft.columns.map((column) => column.subarray(0, rows)),
    forms,
    place: place.subarray(0, rows),
  });
}

export function tableOfColumns(names: string[], columns: ArrayLike<unknown>[]): Table {
  return {
    names,
    rowCount: columns[0]?.length ?? 0,
    row: (index) => columns.map((column) => column[index]),
    numbers: (column) => (columns[column] instanceof Float64Array ? columns[column] : undefined),
  };
}
