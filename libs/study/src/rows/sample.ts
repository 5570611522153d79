import {
  crossingLabels,
  featureColumns,
  type TickBars,
  type TickFeature,
  usableBars,
} from '@rangecast/features/ticks';

/** Down, neither and up. */
export const LABELS = [-1, 0, 1] as const;

/** Features take 80 bytes a row, and each step after them twice that, so a year of rows goes through in blocks. */
const ROWS_AT_ONCE = 250_000;

/** A set of rows, each named by the bar at whose close it is known. Always in time order. */
export type Rows = Uint32Array;

/** The rows of one setting: a length of bar, and how many bars ahead the label looks. */
export class Sample {
  readonly bars: TickBars;
  readonly ahead: number;
  readonly features: TickFeature[];
  readonly rows: Rows;
  readonly #labelOfBar: Int8Array;
  #last: { rows: Rows; columns: Float32Array[] } | undefined;

  constructor(bars: TickBars, ahead: number, features: TickFeature[]) {
    this.bars = bars;
    this.ahead = ahead;
    this.features = features;
    this.rows = usableBars(bars, ahead);
    this.#labelOfBar = new Int8Array(bars.time.length);
    crossingLabels(bars, this.rows, ahead).forEach(
      (label, row) => (this.#labelOfBar[this.rows[row]] = label),
    );
  }

  /** The features of `rows`. The last answer is kept, since a step is fitted and then applied to the same rows. */
  columns(rows: Rows): Float32Array[] {
    if (this.#last?.rows !== rows)
      this.#last = { rows, columns: featureColumns(this.bars, rows, this.features) };
    return this.#last.columns;
  }

  /** The features that a step is fitted on: those of `rows`, or of an even share of very many. */
  columnsToFit(rows: Rows): Float32Array[] {
    return this.columns(thinned(rows, ROWS_AT_ONCE));
  }

  /** The features of all `rows`, a block at a time, each with the place of its first row. */
  *blocks(rows: Rows): Generator<[columns: Float32Array[], start: number]> {
    if (rows.length <= ROWS_AT_ONCE) yield [this.columns(rows), 0];
    else
      for (let start = 0; start < rows.length; start += ROWS_AT_ONCE)
        yield [this.columns(rows.subarray(start, start + ROWS_AT_ONCE)), start];
  }

  labels(rows: Rows): Int32Array {
    return new Int32Array(rows).map((bar) => this.#labelOfBar[bar]);
  }

  /** In the order of `LABELS`. */
  byClass(rows: Rows): Rows[] {
    return LABELS.map((label) => {
      const members = new Uint32Array(rows.length);
      let count = 0;
      for (let row = 0; row < rows.length; row++)
        if (this.#labelOfBar[rows[row]] === label) members[count++] = rows[row];
      return members.subarray(0, count);
    });
  }
}

export function joinRows(parts: Rows[]): Rows {
  const rows = new Uint32Array(parts.reduce((count, part) => count + part.length, 0));
  parts.reduce((offset, part) => (rows.set(part, offset), offset + part.length), 0);
  return rows.sort();
}

export function pick(rows: Rows, places: Int32Array): Rows {
  return new Uint32Array(places).map((place) => rows[place]);
}

/** At most `count` rows, evenly spaced. */
export function thinned(rows: Rows, count: number): Rows {
  if (rows.length <= count) return rows;
  return Uint32Array.from({ length: count }, (_, place) => rows[Math.floor((place * rows.length) / count)]);
}
