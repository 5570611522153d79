import type { Ticks } from '../../series.ts';
import { matchHeader } from '../layout/by-names.ts';
import { invalidData } from '../reading.ts';
import { type Table, tableOfColumns } from '../table.ts';
import { isArrowTable, tableOfArrow } from './arrow-table.ts';
import { decodeDeltaTicks, isDeltaTicks } from './dukascopy-hour.ts';

type Fields = Record<string, unknown>;

const MOST_COLUMNS = 1000;
const KEYED_ROWS = 12;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);
const namesPrices = (names: unknown[]): boolean =>
  matchHeader(names.slice(0, MOST_COLUMNS)).lacking.length === 0;

export const tableOfTicks = (ticks: Ticks): Table =>
  tableOfColumns(Object.keys(ticks), Object.values(ticks) as Float64Array[]);

function tableOfRows(rows: unknown[], name: string, header?: unknown[]): Table {
  const [first] = rows;
  const isKeyed = isObject(first) && !Array.isArray(first);
  if (!header && Array.isArray(first) && namesPrices(first)) return tableOfRows(rows.slice(1), name, first);
  const keys = isKeyed
    ? [...new Set(rows.slice(0, KEYED_ROWS).filter(isObject).flatMap(Object.keys))].slice(0, MOST_COLUMNS)
    : undefined;
  const row = (index: number): unknown[] => {
    const cells = rows[index];
    if (keys && isObject(cells) && !Array.isArray(cells)) return keys.map((key) => cells[key]);
    if (!keys && Array.isArray(cells) && cells.length <= MOST_COLUMNS) return cells;
    throw invalidData(
      `${name} row ${index + 1} is not a row of values. Make every row an array, or every row an object.`,
    );
  };
  return { names: keys ?? header, rowCount: rows.length, row };
}

function tableOfFields(fields: Fields, name: string): Table {
  const entries = Object.entries(fields).filter((entry): entry is [string, Fields] => isObject(entry[1]));
  // pandas writes each column as an object keyed by the row's index, which may be its time.
  const index = entries.length > 0 && !isList(entries[0][1]) ? Object.keys(entries[0][1]) : undefined;
  const names = entries.map(([key]) => key);
  const columns = entries.map(([, column]) => (isList(column) ? column : Object.values(column)));
  const uneven = columns.findIndex(({ length }) => length !== columns[0].length);
  if (uneven >= 0)
    throw invalidData(
      `The columns of ${name} differ in length, ${columns[0].length} and ${columns[uneven].length}. Give each a value for every row.`,
    );
  return index ? tableOfColumns(['', ...names], [index, ...columns]) : tableOfColumns(names, columns);
}

/** Finds the table in a parsed JSON document or a caller's value. */
export function tableOfValue(value: unknown, name: string): Table {
  if (Array.isArray(value)) return tableOfRows(value, name);
  if (isObject(value)) {
    if (isArrowTable(value)) return tableOfArrow(value);
    if (isDeltaTicks(value)) return tableOfTicks(decodeDeltaTicks(value));
    if (namesPrices(Object.keys(value)))
      return Object.values(value).some(isObject) ? tableOfFields(value, name) : tableOfRows([value], name);
    const { columns, data, index } = value;
    if (Array.isArray(columns) && Array.isArray(data)) {
      if (!Array.isArray(index)) return tableOfRows(data, name, columns);
      return tableOfRows(
        data.map((row, at) => [index[at] as unknown].concat(row)),
        name,
        ['', ...(columns as unknown[])],
      );
    }
    // An envelope, such as {"symbol": ..., "candles": [...]}.
    const lists = Object.values(value).filter((field) => Array.isArray(field) && isObject(field[0]));
    if (lists.length === 1) return tableOfRows(lists[0] as unknown[], name);
    if (Object.values(value).some(isList)) return tableOfFields(value, name);
  }
  throw invalidData(`${name} must be an array of rows, an object of columns or an Arrow table.`);
}
