import { type DecimalMark, findDecimalMark } from '../cells/numbers.ts';
import { layoutByNames, matchHeader } from '../layout/by-names.ts';
import { layoutByShape } from '../layout/by-shape.ts';
import type { Layout } from '../layout/layout.ts';
import { LIMITS, lineTooLong } from '../limits.ts';
import { invalidData, quoted, type ReadOptions } from '../reading.ts';
import { recordAt, wholeLinesLength } from './records.ts';

/** How a CSV file is written, as its first lines show. */
export interface Dialect {
  separator: string;
  layout: Layout;
  mark: DecimalMark;
  /** The cells of a usual row, and the most that a row may fill. */
  width: number;
  widest: number;
  /** The first rows of data. */
  sample: string[][];
  /** The offset and line number of the first of them. */
  start: number;
  line: number;
}

interface Line {
  cells: string[];
  start: number;
  line: number;
}

/** A comma can also be a decimal mark, and a space part of a time, so they are tried last. */
const SEPARATORS = ['\t', ';', '|', ',', ' '];
const SNIFFED_LINES = 100;
const SAMPLE_ROWS = 16;

function firstLines(text: Buffer, separator: string): Line[] {
  const lines: Line[] = [];
  let [start, line] = [text.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0, 1];
  for (let record; lines.length < SNIFFED_LINES && (record = recordAt(text, start, separator));) {
    if (record.cells.some((cell) => cell.trim() !== '')) lines.push({ cells: record.cells, start, line });
    [start, line] = [record.end, line + record.lines];
  }
  return lines;
}

const startsWithDigit = (cell: string): boolean => /^\s*\p{Sc}?[\p{Nd}.]/u.test(cell);
const isData = ({ cells }: Line): boolean =>
  cells.findIndex(startsWithDigit) < cells.findLastIndex(startsWithDigit);

function dialectOf(
  separator: string,
  lines: Line[],
  header: Line | undefined,
  name: string,
  options: ReadOptions,
): Dialect | undefined {
  const data = lines.filter((line) => isData(line) && line.line > (header?.line ?? 0));
  const widths = data.map(({ cells }) => cells.length).sort((a, b) => a - b);
  const width = widths[widths.length >> 1] ?? header?.cells.length;
  const usual = data.filter(({ cells }) => cells.length === width);
  const sample = usual.slice(0, SAMPLE_ROWS).map(({ cells }) => cells);
  const mark =
    options.decimal ??
    findDecimalMark(
      usual.flatMap(({ cells }) => cells),
      separator,
      name,
    );
  const layout = header ? layoutByNames(header.cells, sample, mark, name) : layoutByShape(sample, mark);
  if (!layout) return undefined;
  // Captions before the data, such as a row of units, need no note.
  const first = lines.find(
    ({ cells, line }) =>
      line > (header?.line ?? 0) && (startsWithDigit(cells[layout.time] ?? '') || line === data[0]?.line),
  );
  if (!first) throw invalidData(`${name} has a header but no rows. Export it again.`);
  const widest = header?.cells.length ?? width;
  return { separator, layout, mark, width, widest, sample, start: first.start, line: first.line };
}

function checkLineLengths(text: Buffer, name: string): void {
  for (let start = 0, length; text.length - start > LIMITS.lineBytes; start += length) {
    length = wholeLinesLength(text.subarray(start, start + LIMITS.lineBytes + 1));
    if (length === 0)
      throw lineTooLong(`${name} line ${text.toString('latin1', 0, start).split(/\r\n?|\n/).length}`);
  }
}

/** `text` is the start of the file, and ends with a line end if it is all of it. */
export function sniff(text: Buffer, name: string, options: ReadOptions): Dialect {
  checkLineLengths(text, name);
  const splits = SEPARATORS.filter((separator) => text.includes(separator)).map((separator) => {
    const lines = firstLines(text, separator);
    const captions = lines
      .filter((line) => !isData(line))
      .map((line) => ({ line, ...matchHeader(line.cells) }));
    return { separator, lines, captions };
  });
  // A whole header is the best evidence, then the shape of the values. Part of a header only explains a refusal.
  for (const { separator, lines, captions } of splits) {
    const header = captions.find(({ lacking }) => lacking.length === 0);
    if (header && (separator !== ' ' || lines.some(isData)))
      return dialectOf(separator, lines, header.line, name, options)!;
  }
  for (const { separator, lines, captions } of splits) {
    const partial = captions.find(({ found }) => found >= (separator === ' ' ? 3 : 1));
    const isHeader = partial && partial.line.cells.length === lines.find(isData)?.cells.length;
    const dialect = dialectOf(separator, lines, isHeader ? partial.line : undefined, name, options);
    if (dialect) return dialect;
  }
  const [first] = firstLines(text, '\0');
  if (!first) throw invalidData(`${name} is empty. Export or download it again.`);
  throw invalidData(
    `${name} holds no candles or ticks that can be recognised; line ${first.line} is ${quoted(first.cells.join(''))}. Give it a header such as time,open,high,low,close,volume or time,bid,ask.`,
  );
}
