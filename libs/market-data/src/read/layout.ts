import { DAY_MS } from '../calendar.ts';
import { type Kind, PRICES, VOLUMES } from '../series.ts';
import { type DecimalMark, parseNumber } from './cells/numbers.ts';
import { isTimeOfDay, roughTime } from './cells/times.ts';
import { invalidData, quoted } from './reading.ts';

/** Which column holds what. */
export interface Layout {
  kind: Kind;
  time: number;
  /** The time of day, where it has a column of its own. */
  clock?: number;
  symbol?: number;
  /** The prices and then the volumes, in the order of `fieldsOf`. An absent volume is -1. */
  values: number[];
  /** Whether the time column's name says that it is in UTC. */
  isUtc: boolean;
}

export type Sample = unknown[][];

const priceNames = (word: string, ...others: string[]): string[] => [
  `${word}(price)?|price${word}`,
  word[0],
  ...others,
  `mid${word}`,
  `bid${word}`,
];

/** Patterns for each field's name, best first, after `plainName`. */
const NAMES = Object.fromEntries(
  Object.entries({
    open: priceNames('open'),
    high: priceNames('high', 'max'),
    low: priceNames('low', 'min'),
    close: priceNames('close', 'closelast|last', 'price'),
    volume: ['(base)?volume', 'tickvol(ume)?', 'vol|v', 'volume(?!ma$|weighted).+'],
    bid: ['(best)?bid(price|px)?'],
    ask: ['(best)?(ask|offer)(price|px)?'],
    bid_volume: ['(best)?bid(volume|vol|qty|quantity|size|sz|amount)'],
    ask_volume: ['(best)?(ask|offer)(volume|vol|qty|quantity|size|sz|amount)'],
    symbol: ['symbol|ticker|pair|instrument'],
    time: [
      '(open|start)(time|timestamp|date)|time(open|start|periodstart)',
      'unix.*|epoch.*|timestamp.*|timemsc?|transactiontime',
      '(gmt|utc|local)?(date|time|datetime)(gmt|utc)?|gmt|utc|day|ts|t',
      '(?!.*(close|end)).*(time|date).*',
    ],
  }).map(([field, patterns]) => [field, patterns.map((pattern) => new RegExp(`^(?:${pattern})$`))]),
);

const LONGEST_NAME = 100;

function plainName(name: unknown): string {
  if (typeof name !== 'string' || name.length > LONGEST_NAME) return '';
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\w.*)[([].*[)\]]|^\d\. |[^a-z\d]/g, '');
}

function columnsNamed(names: string[], field: string): number[] {
  return NAMES[field].flatMap((pattern) =>
    names.flatMap((name, column) => (pattern.test(name) ? column : [])),
  );
}

/** The kind of data that a row names best, and the price columns that it lacks for that. */
export function matchHeader(header: unknown[]): { kind: Kind; found: number; lacking: string[] } {
  const names = header.map(plainName);
  const [candles, ticks] = (['candles', 'ticks'] as const).map((kind) => {
    const lacking = PRICES[kind].filter((field) => columnsNamed(names, field).length === 0);
    return { kind, found: PRICES[kind].length - lacking.length, lacking };
  });
  return candles.lacking.length > 0 && (ticks.lacking.length === 0 || ticks.found > candles.found)
    ? ticks
    : candles;
}

const isMostly = <Item>(items: Item[], test: (item: Item, index: number) => boolean): boolean =>
  items.filter(test).length * 2 > items.length;

/** Of the candidates that hold times, the one with most detail. A column of dates takes one of clocks with it. */
function findTime(
  sample: Sample,
  candidates: number[],
  mark: DecimalMark,
): Pick<Layout, 'time' | 'clock'> | undefined {
  let best: { time: number; detail: number; isDate: boolean } | undefined;
  for (const time of new Set(candidates)) {
    const times = sample.map((row) => roughTime(row[time], mark)).filter((value) => !Number.isNaN(value));
    const detail = new Set(times).size;
    const isClock = isMostly(sample, (row) => isTimeOfDay(row[time]));
    if (!isClock && detail > (best?.detail ?? 0))
      best = { time, detail, isDate: times.every((value) => value % DAY_MS === 0) };
  }
  if (!best?.isDate) return best && { time: best.time };
  return {
    time: best.time,
    clock: candidates.find((column) => isMostly(sample, (row) => isTimeOfDay(row[column]))),
  };
}

/** A time that no price, volume or row number could be mistaken for. */
function isPlainlyTime(cell: unknown, mark: DecimalMark, isFirstColumn: boolean): boolean {
  const number = parseNumber(cell, mark);
  return (
    !Number.isNaN(roughTime(cell, mark)) && (number === undefined || number >= (isFirstColumn ? 1e7 : 1e12))
  );
}

function plainlyTimes(sample: Sample, mark: DecimalMark): number[] {
  return [...(sample[0] ?? []).keys()].filter((column) =>
    isMostly(sample, (row) => isPlainlyTime(row[column], mark, column === 0)),
  );
}

export function layoutByNames(header: unknown[], sample: Sample, mark: DecimalMark, name: string): Layout {
  const names = header.map(plainName);
  const refuse = (lacking: string): Error =>
    invalidData(
      `${name} has no column for ${lacking}, among ${header.slice(0, 12).map(quoted).join(', ')}. Name the columns time,open,high,low,close,volume or time,bid,ask.`,
    );
  const { kind, lacking } = matchHeader(header);
  if (lacking.length > 0) throw refuse(lacking.join(', '));
  const values = [...PRICES[kind], ...VOLUMES[kind]].map((field) => {
    const [column = -1, rival] = columnsNamed(names, field);
    if (
      rival !== undefined &&
      header[column] === header[rival] &&
      sample.some((row) => row[column] !== row[rival])
    )
      throw invalidData(
        `${name} has two different columns named ${quoted(header[column])}. Keep one of them.`,
      );
    return column;
  });
  const named = columnsNamed(names, 'time');
  const unnamed = (): number[] =>
    plainlyTimes(sample, mark).filter(
      (column) => !values.includes(column) && !/close|end/.test(names[column]),
    );
  const found = findTime(sample, named, mark) ?? findTime(sample, unnamed(), mark) ?? { time: named[0] };
  if (found.time === undefined) throw refuse(kind === 'candles' ? 'the open time' : 'the time');
  const isUtc = [found.time, found.clock ?? found.time].some((column) =>
    /(gmt|utc)(?! ?[+-])/i.test(String(header[column])),
  );
  return { kind, ...found, values, symbol: columnsNamed(names, 'symbol')[0], isUtc };
}

/** Without a header: a time, then open, high, low, close and volume, or two quotes and their volumes. */
export function layoutByShape(sample: Sample, mark: DecimalMark): Layout | undefined {
  const [first] = plainlyTimes(sample, mark);
  const hasClock = isMostly(
    sample,
    (row) => isTimeOfDay(row[first + 1]) && /:|^0\d{5}$/.test(String(row[first + 1])),
  );
  const found =
    first === undefined ? undefined : findTime(sample, hasClock ? [first, first + 1] : [first], mark);
  if (!found) return undefined;
  const numbers = sample.map((row) => row.map((cell) => parseNumber(cell, mark) ?? NaN));
  const numeric = [...sample[0].keys()].filter(
    (column) => column !== found.clock && numbers.some((row) => !Number.isNaN(row[column])),
  );
  const symbol = [...sample[0].keys()].find(
    (column) => column < first && isMostly(sample, (row) => /^[a-z]/i.test(String(row[column]))),
  );
  const areNear = (columns: number[], ratio: number): boolean =>
    isMostly(numbers, (row) => {
      const prices = columns.map((column) => row[column]);
      return Math.max(...prices) <= ratio * Math.min(...prices);
    });
  const layout = (kind: Kind, values: number[]): Layout => ({ kind, ...found, values, symbol, isUtc: false });
  const quotes = (one: number, other: number, ...sizes: number[]): Layout =>
    isMostly(numbers, (row) => row[one] > row[other])
      ? layout('ticks', [other, one, ...sizes.reverse()])
      : layout('ticks', [one, other, ...sizes]);

  const after = numeric.filter((column) => column > first);
  const [a, b, c, d, e = -1] = after;
  // Volumes can resemble prices, so the pace counts too: candles come whole seconds apart.
  const times = sample.map((row) =>
    roughTime(found.clock ? `${String(row[first])} ${String(row[found.clock])}` : row[first], mark),
  );
  const isPaced =
    times.length < 3 || isMostly(times.slice(1), (time, row) => (time - times[row]) % 1000 === 0);
  if (
    after.length >= 4 &&
    isPaced &&
    (after.length > 4 || areNear([a, b, c, d], 1.1)) &&
    areNear([a, b, c, d], 3)
  )
    return layout('candles', [a, b, c, d, e]);
  if (after.length >= 2 && after.length <= 4 && areNear([a, b], 1.1))
    return after.length === 4 ? quotes(a, b, c, d) : quotes(a, b, -1, -1);
  // Order-book exports put each price beside its size, and the time last.
  const [bid, bidSize, ask, askSize] = numeric.filter((column) => column < first).slice(-4);
  return askSize !== undefined && areNear([bid, ask], 1.1) ? quotes(bid, ask, bidSize, askSize) : undefined;
}
