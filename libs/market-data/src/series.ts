/** Plain columns, which can cross threads. `time` is the open time in epoch ms, ascending and unique. */
export type Candles = {
  time: Float64Array;
  open: Float64Array;
  high: Float64Array;
  low: Float64Array;
  close: Float64Array;
  volume: Float64Array | null;
};

/** `time` is in epoch ms and never falls; several ticks can share one. */
export type Ticks = {
  time: Float64Array;
  bid: Float64Array;
  ask: Float64Array;
  bid_volume: Float64Array | null;
  ask_volume: Float64Array | null;
};

/** What candles and ticks have in common: columns of one length, one of them the time. */
export type Series = { time: Float64Array; [name: string]: Float64Array | null };

export type Kind = 'candles' | 'ticks';

export const PRICES = { candles: ['open', 'high', 'low', 'close'], ticks: ['bid', 'ask'] } as const;
export const VOLUMES = { candles: ['volume'], ticks: ['bid_volume', 'ask_volume'] } as const;

export const fieldsOf = (kind: Kind): string[] => ['time', ...PRICES[kind], ...VOLUMES[kind]];

export function blank(kind: Kind, rows: number): Series {
  return Object.fromEntries(fieldsOf(kind).map((name) => [name, new Float64Array(rows)])) as Series;
}

export const blankCandles = (rows: number): Candles => blank('candles', rows) as Candles;
export const blankTicks = (rows: number): Ticks => blank('ticks', rows) as Ticks;

export function mapColumns<S extends Series>(
  series: S,
  change: (column: Float64Array, name: string) => Float64Array | null,
): S {
  return Object.fromEntries(
    Object.entries(series).map(([name, column]) => [name, column && change(column, name)]),
  ) as S;
}

/** Views of some rows. Posting a view to another thread copies its whole buffer, so see `compact`. */
export function viewRows<S extends Series>(series: S, start: number, end?: number): S {
  return mapColumns(series, (column) => column.subarray(start, end));
}

/** Copies each column that is a view of a much larger buffer. */
export function compact<S extends Series>(series: S): S {
  return mapColumns(series, (column) =>
    column.byteLength >= 0.9 * column.buffer.byteLength ? column : column.slice(),
  );
}

export function pickRows<S extends Series>(series: S, rows: ArrayLike<number>): S {
  return mapColumns(series, (column) => {
    const picked = new Float64Array(rows.length);
    for (let row = 0; row < rows.length; row++) picked[row] = column[rows[row]];
    return picked;
  });
}

export function joinColumn(parts: Float64Array[]): Float64Array {
  if (parts.length === 1) return parts[0];
  const joined = new Float64Array(parts.reduce((rows, part) => rows + part.length, 0));
  parts.reduce((row, part) => (joined.set(part, row), row + part.length), 0);
  return joined;
}

/** The parts end to end. A column that any part lacks is absent from the whole. */
export function concatenate<S extends Series>(parts: S[]): S {
  return mapColumns(parts[0], (_, name) => {
    const columns = parts.map((part) => part[name]);
    return columns.every((column) => column !== null) ? joinColumn(columns) : null;
  });
}

/** The first row whose time is `instant` or later. */
export function firstAtOrAfter(time: Float64Array, instant: number): number {
  let [low, high] = [0, time.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (time[middle] < instant) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Views of the rows with `from <= time < to`. */
export function viewSpan<S extends Series>(series: S, from: number, to: number): S {
  return viewRows(series, firstAtOrAfter(series.time, from), firstAtOrAfter(series.time, to));
}
