import { TimeForm } from '@rangecast/kernels/csv';
import { fieldsOf, PRICES } from '../series.ts';
import { type DecimalMark, parseNumber } from './cells/numbers.ts';
import { clockToInstant } from './cells/time-zone.ts';
import { clockOfNumber, type DateOrder, instantOfNumber, parseTime, timeCellOf } from './cells/times.ts';
import type { Layout } from './layout/layout.ts';
import { type Batch, quoted, type Reading, type Rows } from './reading.ts';

export interface Notation {
  order: DateOrder;
  mark: DecimalMark;
}

/** Rows being filled: the time and then `Layout.values`, each time's form, and each row's place. */
export interface Draft {
  columns: Float64Array[];
  forms: Uint8Array;
  place: Float64Array;
}

const SUMMARY_LABEL = /^\s*(grand )?(totals?|sum|average|mean)\b/i;

/** Turns cells into numbers under one layout. Every format goes through it, so all obey the same rules. */
export class RowParser {
  private readonly fields: string[];
  private readonly toInstant: ((clock: number) => number) | undefined;

  constructor(
    readonly layout: Layout,
    readonly notation: Notation,
    private readonly reading: Reading,
  ) {
    const { timezone } = reading.options;
    reading.market ??= layout.market;
    this.fields = fieldsOf(layout.kind);
    this.toInstant = timezone && !layout.isUtc ? clockToInstant(timezone) : undefined;
  }

  /** Fills one row of the draft and returns true, or reports why the cells make no row. */
  parse(cells: ArrayLike<unknown>, place: number, draft: Draft, row: number): boolean {
    const { layout, reading } = this;
    const { order, mark } = this.notation;
    const timeCell = timeCellOf(cells, layout);
    const time = parseTime(timeCell, order, mark);
    if (!time) return this.dismiss(cells, timeCell, place);
    for (let slot = 1; slot < this.fields.length; slot++) {
      const cell = cells[layout.values[slot - 1]];
      const value = parseNumber(cell, mark);
      if (value === undefined) {
        const hint =
          typeof cell === 'string' && /^[\d\s.,]+$/.test(cell)
            ? ` with a decimal ${mark ?? 'point'} (see --decimal)`
            : '';
        reading.report(
          'unreadable',
          place,
          `${this.fields[slot]} is ${quoted(cell)}, which is not a number${hint}`,
        );
        return false;
      }
      draft.columns[slot][row] = value;
    }
    const symbol = cells[layout.symbol ?? -1];
    if (typeof symbol === 'string') reading.claimSymbol(symbol, place);
    draft.columns[0][row] = time.value;
    draft.forms[row] = time.form;
    draft.place[row] = place;
    return true;
  }

  /** A row with no time is blank, or a caption such as a repeated header or a total, or else a fault. */
  private dismiss(cells: ArrayLike<unknown>, timeCell: unknown, place: number): false {
    const { kind, time, values } = this.layout;
    const used = [time, ...values.slice(0, PRICES[kind].length)].map((column) => cells[column] ?? '');
    if (used.every((cell) => typeof cell === 'string' && cell.trim() === '')) return false;
    const isCaption =
      used.every((cell) => typeof cell === 'string' && !/^\s*\d/.test(cell)) ||
      (typeof cells[0] === 'string' && SUMMARY_LABEL.test(cells[0]));
    if (isCaption) this.reading.report('text', place);
    else {
      const hint =
        typeof timeCell === 'string' && /^\d\d?[-/.]/.test(timeCell)
          ? ` in ${this.notation.order} order (see --date-order)`
          : '';
      this.reading.report('unreadable', place, `${quoted(timeCell ?? '')} is not a time${hint}`);
    }
    return false;
  }

  /** Turns the draft's times into epoch ms, in place. One that is no time becomes NaN. */
  finish({ columns, forms, place }: Draft): Batch {
    const { kind, values, isUtc } = this.layout;
    const [time] = columns;
    let hasClock = false;
    for (let row = 0; row < time.length; row++) {
      if (forms[row] === TimeForm.instant) continue;
      let clock = time[row];
      if (forms[row] === TimeForm.number) {
        time[row] = instantOfNumber(clock);
        if (!Number.isNaN(time[row])) continue;
        clock = clockOfNumber(clock, kind === 'candles' ? 1000 : 1);
      }
      hasClock = true;
      time[row] = this.toInstant && !Number.isNaN(clock) ? this.toInstant(clock) : clock;
    }
    if (hasClock && !isUtc) this.reading.timezone = this.reading.options.timezone ?? 'UTC';
    const named = this.fields.map((field, slot) => [field, values[slot - 1] === -1 ? null : columns[slot]]);
    return { kind, rows: { ...Object.fromEntries(named), place } as Rows };
  }
}
