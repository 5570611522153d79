import type { ArenaExports } from '../kernel.ts';

/** What the reader takes a cell for. A number's role is `firstSlot` plus its output column. */
export const CellRole = { ignored: 0, symbol: 1, dateTime: 2, clock: 3, firstSlot: 4 } as const;

/** How a time was written: as a bare number, as a clock reading with no zone, or with its offset. */
export const TimeForm = { number: 0, clock: 1, instant: 2 } as const;

export const CellFormat = { double: 0, single: 1, time: 2, text: 3 } as const;

/** See assembly/csv for each function's contract and memory layout. */
export interface CsvExports extends ArenaExports {
  configureReader(
    roles: number,
    cells: number,
    separator: number,
    decimalMark: number,
    isDayFirst: boolean,
    symbol: number,
    symbolBytes: number,
    columns: number,
    forms: number,
    capacity: number,
  ): void;
  readRows(start: number, end: number, firstRow: number, longestLine: number): number;
  rowsRead(): number;
  writeRows(
    cells: number,
    formats: number,
    columns: number,
    rows: number,
    strings: number,
    bounds: number,
    out: number,
  ): number;
}
