import { type Kind, PRICES, VOLUMES } from '../../series.ts';
import type { DecimalMark } from '../cells/numbers.ts';
import { textOf } from '../cells/times.ts';
import { invalidData, quoted } from '../reading.ts';
import type { Layout, Sample } from './layout.ts';
import { findTime, plainlyTimes } from './time-column.ts';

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
  const columns: number[] = [];
  for (const pattern of NAMES[field])
    names.forEach((name, column) => pattern.test(name) && columns.push(column));
  return columns;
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
    /(gmt|utc)(?! ?[+-])/i.test(textOf(header[column])),
  );
  // Binance's spot archives have no header; only its futures archives have this one.
  const market =
    names.slice(-4).join() === 'count,takerbuyvolume,takerbuyquotevolume,ignore'
      ? 'binance-futures'
      : undefined;
  return { kind, ...found, values, symbol: columnsNamed(names, 'symbol')[0], isUtc, market };
}
